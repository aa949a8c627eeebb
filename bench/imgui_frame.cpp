#include "imgui_frame.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <imgui.h>
#include <imgui_impl_dx9.h>
#include <imgui_impl_opengl3.h>
#include <initializer_list>

#define IMGL3W_IMPL
#include <imgui_impl_opengl3_loader.h>

namespace {

// Windows take a few frames to settle on their sizes and scroll bars.
constexpr int settling_frames = 3;

void (*render)(ImDrawData *data);
void (*shut_down)();

// Each window drifts, by whole pixels as a dragged one does.
void place(const char *window, ImVec2 position, ImVec2 size, uint32_t frame) {
    float phase = 0.2f * static_cast<float>(frame) + position.x;
    ImGui::SetWindowPos(window, {position.x + 12 * std::sin(phase), position.y + 12 * std::cos(phase)});
    ImGui::SetWindowSize(window, size);
}

void show_demo(uint32_t frame) {
    ImGui::ShowDemoWindow();
    place("Dear ImGui Demo", {20, 20}, {700, 1040}, frame);
    ImGui::Begin("Dear ImGui Demo");
    for (const char *section : {"Window options", "Widgets", "Basic", "Trees", "Plots Widgets"})
        ImGui::GetStateStorage()->SetInt(ImGui::GetID(section), 1);
    ImGui::End();
}

void show_plots(uint32_t frame) {
    float values[120];
    for (uint32_t i = 0; i < IM_ARRAYSIZE(values); i++) {
        float x = static_cast<float>(i + frame);
        values[i] = 0.5f + 0.3f * std::sin(0.11f * x) + 0.15f * std::sin(0.7f * x);
    }
    ImGui::Begin("Plots");
    ImGui::PlotLines("##lines", values, IM_ARRAYSIZE(values), 0, "Lines", 0, 1, {580, 200});
    ImGui::PlotHistogram("##bars", values, IM_ARRAYSIZE(values) / 3, 0, "Bars", 0, 1, {580, 200});
    ImGui::ProgressBar(values[0]);
    ImGui::End();
    place("Plots", {740, 570}, {600, 490}, frame);
}

void show_windows(uint32_t frame) {
    show_demo(frame);
    show_plots(frame);

    float color[4] = {0.95f, 0.5f + 0.3f * std::sin(0.1f * static_cast<float>(frame)), 0.16f, 0.75f};
    ImGui::Begin("Colour picker");
    ImGui::ColorPicker4("Gold", color, ImGuiColorEditFlags_PickerHueWheel | ImGuiColorEditFlags_AlphaBar);
    ImGui::End();
    place("Colour picker", {741, 20}, {600, 530}, frame);

    ImGui::Begin("Style editor");
    ImGui::ShowStyleEditor();
    ImGui::End();
    place("Style editor", {1280, 120}, {620, 900}, frame);
}

void lay_out_once(uint32_t frame) {
    ImGui::NewFrame();
    show_windows(frame);
    ImGui::Render();
}

void require(bool succeeded, const char *back_end) {
    if (succeeded) return;
    (void)std::fprintf(stderr, "bench: ImGui's %s back end did not start\n", back_end);
    std::exit(2);
}

// The first lists were laid out before the back end had made the font's texture.
void name_font_texture() {
    const ImDrawData *data = ImGui::GetDrawData();
    for (int i = 0; i < data->CmdListsCount; i++)
        for (ImDrawCmd &command : data->CmdLists[i]->CmdBuffer) command.TextureId = ImGui::GetIO().Fonts->TexID;
}

// OpenGL's back end draws the bottom row first. Mirrored lists give it the same picture and the same fill rule.
void mirror_lists() {
    const ImDrawData *data = ImGui::GetDrawData();
    float height = data->DisplaySize.y;
    for (int i = 0; i < data->CmdListsCount; i++) {
        for (ImDrawVert &vertex : data->CmdLists[i]->VtxBuffer) vertex.pos.y = height - vertex.pos.y;
        for (ImDrawCmd &command : data->CmdLists[i]->CmdBuffer) {
            ImVec4 clip = command.ClipRect;
            command.ClipRect = {clip.x, height - std::floor(clip.w), clip.z, height - std::floor(clip.y)};
        }
    }
}

} // namespace

void imgui_create(uint32_t width, uint32_t height) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = ImVec2(static_cast<float>(width), static_cast<float>(height));
    io.Fonts->Build();
    for (int i = 0; i < settling_frames; i++) lay_out_once(0);
}

// A window that is placed after it was shown moves in the next frame.
void imgui_lay_out(uint32_t frame) {
    lay_out_once(frame);
    lay_out_once(frame);
    if (render == ImGui_ImplOpenGL3_RenderDrawData) mirror_lists();
}

void imgui_use_d3d9(IDirect3DDevice9 *device) {
    require(ImGui_ImplDX9_Init(device) && ImGui_ImplDX9_CreateDeviceObjects(), "Direct3D 9");
    render = ImGui_ImplDX9_RenderDrawData;
    shut_down = ImGui_ImplDX9_Shutdown;
    name_font_texture();
}

void imgui_use_opengl(GL3WGetProcAddressProc find) {
    require(imgl3wInit2(find) == GL3W_OK && ImGui_ImplOpenGL3_Init("#version 330 core") &&
                ImGui_ImplOpenGL3_CreateDeviceObjects(),
            "OpenGL 3");
    render = ImGui_ImplOpenGL3_RenderDrawData;
    shut_down = ImGui_ImplOpenGL3_Shutdown;
    mirror_lists();
    name_font_texture();
}

void imgui_draw() { render(ImGui::GetDrawData()); }

void imgui_destroy() {
    shut_down();
    ImGui::DestroyContext();
}

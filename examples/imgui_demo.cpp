// Draws Dear ImGui's demo window through ImGui's own Direct3D 9 back end, unmodified, and saves the frame.
// Usage: imgui_demo OUT.png
// It also writes ImGui's vertices to OUT.png.input, and reads those of the golden if GOLDEN_INPUT names their file.
#include "frame.h"

#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <imgui.h>
#include <imgui_impl_dx9.h>
#include <imgui_internal.h>
#include <initializer_list>
#include <string>
#include <vector>

namespace {

constexpr int width = 1280, height = 720;

// Windows take a few frames to settle on their sizes and scroll bars.
constexpr int frame_count = 4;

// Opens a header of the current window and some of the tree nodes under it, as clicks on them would.
void open_section(const char *header, std::initializer_list<const char *> nodes = {}) {
    ImGui::GetStateStorage()->SetInt(ImGui::GetID(header), 1);
    for (const char *node : nodes) ImGui::GetStateStorage()->SetInt(ImGui::GetID(node), 1);
}

void place(const char *window, ImVec2 position, ImVec2 size) {
    ImGui::SetWindowPos(window, position);
    ImGui::SetWindowSize(window, size);
}

void show_windows() {
    ImGui::ShowDemoWindow();
    place("Dear ImGui Demo", {16, 16}, {560, 688});
    ImGui::Begin("Dear ImGui Demo");
    open_section("Window options");
    open_section("Widgets", {"Basic"});
    ImGui::End();

    static float color[4] = {0.95f, 0.68f, 0.16f, 0.75f};
    ImGui::SetNextWindowPos({592, 16});
    ImGui::SetNextWindowSize({330, 280});
    ImGui::Begin("Colour picker");
    ImGui::ColorPicker4("Gold", color,
                        ImGuiColorEditFlags_PickerHueWheel | ImGuiColorEditFlags_AlphaBar |
                            ImGuiColorEditFlags_AlphaPreviewHalf);
    ImGui::End();

    static const float values[] = {0.2f, 0.6f, 0.45f, 1.0f, 0.8f, 0.1f, 0.35f, 0.9f, 0.55f, 0.7f};
    ImGui::SetNextWindowPos({592, 312});
    ImGui::SetNextWindowSize({252, 392});
    ImGui::Begin("Plots");
    ImGui::PlotLines("##lines", values, IM_ARRAYSIZE(values), 0, "Lines", 0, 1, {236, 160});
    ImGui::PlotHistogram("##bars", values, IM_ARRAYSIZE(values), 0, "Bars", 0, 1.2f, {236, 160});
    ImGui::ProgressBar(0.62f);
    ImGui::End();

    ImGui::SetNextWindowPos({860, 200});
    ImGui::SetNextWindowSize({404, 504});
    ImGui::Begin("Style editor");
    ImGui::ShowStyleEditor();
    ImGui::End();
}

void lay_out_frame() {
    ImGui_ImplDX9_NewFrame();
    ImGui::NewFrame();
    show_windows();
    ImGui::Render();
}

std::vector<ImDrawVert *> list_vertices() {
    std::vector<ImDrawVert *> vertices;
    const ImDrawData *data = ImGui::GetDrawData();
    for (int i = 0; i < data->CmdListsCount; i++)
        for (ImDrawVert &vertex : data->CmdLists[i]->VtxBuffer) vertices.push_back(&vertex);
    return vertices;
}

// Some colours are computed from positions.
bool is_close(const ImDrawVert &a, const ImDrawVert &b) {
    for (int shift = 0; shift < 32; shift += 8)
        if (std::abs(static_cast<int>(a.col >> shift & 255) - static_cast<int>(b.col >> shift & 255)) > 1) return false;
    return std::fabs(a.pos.x - b.pos.x) + std::fabs(a.pos.y - b.pos.y) < 1.0f / 32 && a.uv.x == b.uv.x &&
           a.uv.y == b.uv.y;
}

// On x86 ImGui finds the normals of its outlines with rsqrtss, an estimate whose bits differ between makes of CPU, and
// only a build from source can turn that off. So if every vertex is close to the golden's, those are drawn instead.
void adopt_vertices(const char *path) {
    std::ifstream file(path, std::ios::binary);
    std::vector<ImDrawVert *> vertices = list_vertices();
    std::vector<ImDrawVert> golden(vertices.size());
    file.read(reinterpret_cast<char *>(golden.data()),
              static_cast<std::streamsize>(golden.size() * sizeof(ImDrawVert)));
    if (!file || file.peek() != EOF) return;
    for (size_t i = 0; i < golden.size(); i++)
        if (!is_close(*vertices[i], golden[i])) return;
    for (size_t i = 0; i < golden.size(); i++) *vertices[i] = golden[i];
}

bool save_vertices(const std::string &path) {
    std::ofstream file(path, std::ios::binary);
    for (const ImDrawVert *vertex : list_vertices()) file.write(reinterpret_cast<const char *>(vertex), sizeof *vertex);
    file.close();
    if (!file) std::fprintf(stderr, "%s could not be written\n", path.c_str());
    return file.good();
}

// frame_save reports any call that was refused.
void draw_frame(IDirect3DDevice9 *device) {
    device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, D3DCOLOR_XRGB(115, 140, 153), 1.0f, 0);
    device->BeginScene();
    ImGui_ImplDX9_RenderDrawData(ImGui::GetDrawData());
    device->EndScene();
}

// This line is stored with the golden, to tell a change in ImGui from a change in goldrast.
void print_input() {
    unsigned char *font = nullptr;
    int font_width = 0, font_height = 0;
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&font, &font_width, &font_height);
    uint32_t sum = ImHashData(font, static_cast<size_t>(font_width) * font_height);
    const ImDrawData *data = ImGui::GetDrawData();
    for (int i = 0; i < data->CmdListsCount; i++)
        sum = ImHashData(data->CmdLists[i]->VtxBuffer.Data, data->CmdLists[i]->VtxBuffer.size_in_bytes(), sum);
    std::printf("# input of imgui_demo: Dear ImGui %s, vertices and font %08" PRIx32 "\n", ImGui::GetVersion(), sum);
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fputs("Usage: imgui_demo OUT.png\n", stderr);
        return 2;
    }
    IDirect3DDevice9 *device = frame_create_device(width, height);
    if (!device) return 2;

    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = ImVec2(width, height);
    io.DeltaTime = 1.0f / 60;
    ImGui_ImplDX9_Init(device);
    for (int i = 0; i < frame_count; i++) lay_out_frame();
    if (const char *golden = std::getenv("GOLDEN_INPUT")) adopt_vertices(golden);
    draw_frame(device);

    print_input();
    bool saved = frame_save(device, argv[1]) && save_vertices(std::string(argv[1]) + ".input");
    ImGui_ImplDX9_Shutdown();
    ImGui::DestroyContext();
    device->Release();
    return saved ? 0 : 2;
}

/* Loading Vulkan, its validation layer, and the choice of a device. */
#include "gpu/vulkan.h"

#include "base/settings.h"

#include <dlfcn.h>
#include <stdlib.h>

#ifdef __APPLE__
#define LOADER "libvulkan.1.dylib"
#else
#define LOADER "libvulkan.so.1"
#endif

enum { MAX_DEVICES = 64 };

bool gr_vulkan_check(gr_gpu_device *device, const char *function, VkResult result) {
    switch (result) {
    case VK_SUCCESS: return true;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS: return gr_backend_fail(device, GR_ERR_MEMORY, "vk%s: out of memory", function);
    case VK_ERROR_DEVICE_LOST:
        return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "vk%s: the device was lost", function);
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "no Vulkan driver was found; try mesa-vulkan-drivers");
    case VK_ERROR_LAYER_NOT_PRESENT:
        return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "GOLDRAST_VULKAN_VALIDATE needs vulkan-validationlayers");
    default: return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "vk%s failed with VkResult %d", function, (int)result);
    }
}

void *gr_vulkan_calloc(gr_gpu_device *device, size_t size) {
    void *block = calloc(1, size);
    if (!block) (void)gr_backend_fail(device, GR_ERR_MEMORY, "out of memory for a Vulkan object");
    return block;
}

/* A message starts with a list of handles, which would fill ours. */
static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity, (void)types;
    gr_gpu_device *device = user;
    const char *id = strstr(data->pMessage, "MessageID"), *bar = id ? strchr(id, '|') : NULL;
    return gr_backend_fail(device, GR_ERR_INVALID, "Vulkan validation: %s:%s",
                           data->pMessageIdName ? data->pMessageIdName : "", bar ? bar + 1 : data->pMessage);
}

/* The loader is never unloaded, since drivers leave threads and exit handlers behind. */
static bool load(gr_gpu_device *device) {
    void *loader = dlopen(LOADER, RTLD_NOW | RTLD_LOCAL);
    void *entry = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    if (!entry) return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "the Vulkan sink needs " LOADER ": %s", dlerror());
    memcpy(&device->find, &entry, sizeof entry);
    return true;
}

static bool make_instance(gr_gpu_device *device, bool validate) {
    static const char *const layers[] = {"VK_LAYER_KHRONOS_validation"};
    static const char *const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                             VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    static const VkValidationFeatureEnableEXT hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    /* The layer's cache of shaders is a file in the user's home. */
    static const VkValidationFeatureDisableEXT cache = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT;
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = device,
    };
    VkValidationFeaturesEXT checks = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, &messenger, 1, &hazards, 1, &cache};
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pNext = validate ? &checks : NULL,
        .pApplicationInfo = &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                                 .pEngineName = "goldrast",
                                                 .apiVersion = VK_API_VERSION_1_1},
        .enabledLayerCount = validate,
        .ppEnabledLayerNames = layers,
        .enabledExtensionCount = validate ? GR_COUNT_OF(extensions) : 0,
        .ppEnabledExtensionNames = extensions,
    };
    PFN_vkCreateInstance create = (PFN_vkCreateInstance)device->find(NULL, "vkCreateInstance");
    VkInstance instance;
    if (!gr_vulkan_check(device, "CreateInstance", create(&info, NULL, &instance))) return false;
    device->instance = instance;

    bool complete = true;
#define X(name) complete &= (device->name = (PFN_vk##name)device->find(instance, "vk" #name)) != NULL;
    GR_VULKAN_FUNCTIONS(X)
#undef X
    if (!complete) return gr_backend_fail(device, GR_ERR_UNSUPPORTED, LOADER " is older than Vulkan 1.1");
    if (!validate) return true;
    PFN_vkCreateDebugUtilsMessengerEXT listen =
        (PFN_vkCreateDebugUtilsMessengerEXT)device->find(instance, "vkCreateDebugUtilsMessengerEXT");
    return gr_vulkan_check(device, "CreateDebugUtilsMessengerEXT",
                           listen(instance, &messenger, NULL, &device->messenger));
}

static int preference(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return 2;
    default: return 1;
    }
}

static bool is_wanted(const char *wanted, uint32_t index, const char *name) {
    if (!wanted) return true;
    char *end;
    unsigned long number = strtoul(wanted, &end, 10);
    return *end || number >= MAX_DEVICES ? strcasestr(name, wanted) != NULL : number == index;
}

static bool choose_device(gr_gpu_device *device) {
    VkPhysicalDevice found[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (device->EnumeratePhysicalDevices(device->instance, &count, found) < 0) count = 0;

    const char *wanted = gr_setting("GOLDRAST_VULKAN_DEVICE");
    gr_error list = {0};
    int best = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        device->GetPhysicalDeviceProperties(found[i], &properties);
        if (properties.apiVersion < VK_API_VERSION_1_1) continue;
        gr_error before = list;
        gr_error_set(&list, GR_OK, "%s; %" PRIu32 " is %s", before.message, i, properties.deviceName);
        if (!is_wanted(wanted, i, properties.deviceName) || preference(properties.deviceType) <= best) continue;
        best = preference(properties.deviceType);
        device->physical = found[i];
        device->properties = properties;
    }
    if (best) return true;
    if (!list.message[0]) return gr_backend_fail(device, GR_ERR_UNSUPPORTED, "no device has Vulkan 1.1");
    return gr_backend_fail(device, GR_ERR_INVALID, "GOLDRAST_VULKAN_DEVICE is \"%s\", which names no device%s", wanted,
                           list.message);
}

bool gr_vulkan_open_instance(gr_gpu_device *device) {
    const char *validate = gr_setting("GOLDRAST_VULKAN_VALIDATE");
    if (validate && strcmp(validate, "0") != 0 && strcmp(validate, "1") != 0)
        return gr_backend_fail(device, GR_ERR_INVALID, "GOLDRAST_VULKAN_VALIDATE is \"%s\"; use 0 or 1", validate);
    return load(device) && make_instance(device, validate && validate[0] == '1') && choose_device(device);
}

void gr_vulkan_close_instance(gr_gpu_device *device) {
    if (device->messenger) {
        PFN_vkDestroyDebugUtilsMessengerEXT stop =
            (PFN_vkDestroyDebugUtilsMessengerEXT)device->find(device->instance, "vkDestroyDebugUtilsMessengerEXT");
        stop(device->instance, device->messenger, NULL);
    }
    if (device->instance) device->DestroyInstance(device->instance, NULL);
}

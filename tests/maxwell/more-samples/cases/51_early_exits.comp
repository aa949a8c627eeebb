#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
uint search(uint a, uint b) {
    for (uint m = 0u; m < (a & 7u) + 1u; m++)
        for (uint n = 0u; n < (b & 7u) + 1u; n++) {
            if (((a >> m + n) & 15u) == 9u) return m * 16u + n;
            if (((b >> n) & 3u) == m) break;
        }
    return 999u;
}
uint walk(uint v) {
    uint sum = 0u;
    for (;;) {
        switch (v & 7u) {
        case 0u: return sum;
        case 1u: sum += 5u;
        case 2u: sum *= 3u; break;
        case 5u: v >>= 1; continue;
        case 6u: if (sum > 20u) break; sum += 100u;
        default: sum ^= v & 255u;
        }
        v >>= 3;
    }
}
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    uint total = 0u, steps = 0u, v = a;
    do {
        steps++;
        if ((v & 3u) == 1u) { v = v >> 2; continue; }
        for (uint m = 0u; m < (v & 7u); m++) {
            if (m == (b & 7u)) break;
            uint k = m;
            while (true) {
                if (++k > 9u) break;
                if (((c >> k) & 1u) == 0u) continue;
                total += k * m;
                if (total % 5u == 0u) break;
            }
        }
        v >>= 3;
    } while (v != 0u);
    dst.w[512u + g] = 1u;
    for (uint m = 0u; m < (c & 15u); m++) {
        if (((a >> m) & 7u) == 7u) {
            if (((b >> m) & 1u) == 1u) return;
            break;
        }
        dst.w[512u + g] += m;
    }
    dst.w[0u + g] = search(a, b);
    dst.w[64u + g] = walk(a);
    dst.w[128u + g] = total;
    dst.w[192u + g] = steps;
}

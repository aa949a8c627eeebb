#version 450
layout(std430, binding = 0) readonly buffer Source { uint w[512]; float f[512]; } src;
layout(std430, binding = 1) buffer Result { uint w[]; } dst;
layout(local_size_x = 64) in;
void main() {
    uint g = gl_LocalInvocationIndex, a = src.w[g & 255u], b = src.w[(g & 255u) + 64u], c = src.w[(g & 255u) + 128u];
    uint n = 1u;
    if (((a | b | c) >> 0 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
     if (((a | b | c) >> 1 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
      if (((a | b | c) >> 2 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
       if (((a | b | c) >> 3 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
        if (((a | b | c) >> 4 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
         if (((a | b | c) >> 5 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
          if (((a | b | c) >> 6 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
           if (((a | b | c) >> 7 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
            if (((a | b | c) >> 8 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
             if (((a | b | c) >> 9 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
              if (((a | b | c) >> 10 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
               if (((a | b | c) >> 11 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
                if (((a | b | c) >> 12 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
                 if (((a | b | c) >> 13 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
                  if (((a | b | c) >> 14 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
                   if (((a | b | c) >> 15 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
                    if (((a | b | c) >> 16 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
                     if (((a | b | c) >> 17 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
                      if (((a | b | c) >> 18 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
                       if (((a | b | c) >> 19 & 1u) != 0u) { n = n * 3u + src.w[n & 255u];
                       n ^= 19u; } else { n += src.w[19u + g]; }
                      }
                     n ^= 17u; } else { n += src.w[17u + g]; }
                    n ^= 16u; } else { n += src.w[16u + g]; }
                   }
                  n ^= 14u; } else { n += src.w[14u + g]; }
                 n ^= 13u; } else { n += src.w[13u + g]; }
                }
               n ^= 11u; } else { n += src.w[11u + g]; }
              n ^= 10u; } else { n += src.w[10u + g]; }
             }
            n ^= 8u; } else { n += src.w[8u + g]; }
           n ^= 7u; } else { n += src.w[7u + g]; }
          }
         n ^= 5u; } else { n += src.w[5u + g]; }
        n ^= 4u; } else { n += src.w[4u + g]; }
       }
      n ^= 2u; } else { n += src.w[2u + g]; }
     n ^= 1u; } else { n += src.w[1u + g]; }
    }
    dst.w[0u + g] = n;
}

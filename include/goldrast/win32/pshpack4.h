/* d3d9types.h packs its structures to four bytes on 32-bit x86. */
#pragma pack(push, 4)

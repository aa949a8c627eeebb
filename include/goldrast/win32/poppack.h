/* Ends what pshpack4.h began. */
#pragma pack(pop)

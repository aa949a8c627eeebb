/* Random shaders, and awkward numbers to give them. */
#ifndef TESTS_SUPPORT_RANDOM_SHADER_H
#define TESTS_SUPPORT_RANDOM_SHADER_H

#include "shader/code.h"
#include "support/random.h"

/* A shader has inputs and outputs in slots 0 to LANE_SLOTS - 1. It reads about BLOCK_WORDS words of uniform blocks 0 to
 * 2, texture 0, buffers 0 and 1, and image 0. */
enum { LANE_SLOTS = 8, BLOCK_WORDS = 24, BUFFER_WORDS = 1024, IMAGE_SIDE = 4 };

/* Special values, small numbers and any bits. */
uint32_t awkward_bits(rng *r);
extern const uint32_t special_bits[];
extern const size_t special_count;

/* A valid shader that uses every kind of instruction that its stage may. */
gr_ir *random_shader(rng *r, gr_stage stage);

/* The same, but for what a GPU may do otherwise: inexact operations, denormals, varyings, and writes that race. Its
 * pixels differ by their positions. */
gr_ir *exact_random_shader(rng *r, gr_stage stage);

/* Whether every GPU gives our bits, apart from denormals. */
bool is_exact_on_gpus(gr_op op);

/* SHADER_SEEDS in the environment asks for a longer run. */
uint32_t shader_seeds(uint32_t usual);

#endif

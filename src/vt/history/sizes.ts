/** History is filled, compressed, checkpointed and freed in chunks of this size. Only a line that is larger makes a larger one. */
export const CHUNK_BYTES = 64 * 1024;

# llama-cpp-python forces this option on in the cache, so no -D can switch it off. A plain variable hides the cached one.
set(LLAMA_BUILD_COMMON OFF)

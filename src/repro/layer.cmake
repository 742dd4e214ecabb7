embed_text("${CMAKE_CURRENT_LIST_DIR}/prelude.c")

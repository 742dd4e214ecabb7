include("${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake")
embed_text("${CMAKE_CURRENT_LIST_DIR}/prelude.c")

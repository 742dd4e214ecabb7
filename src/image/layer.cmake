find_path(STB_INCLUDE_DIR stb/stb_image_write.h REQUIRED)
target_include_directories(utest_helper SYSTEM PRIVATE "${STB_INCLUDE_DIR}")

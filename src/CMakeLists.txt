find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_image_write.h REQUIRED)
# The shared pugixml would pull in the shared C++ runtime; see the link options below.
find_library(PUGIXML_ARCHIVE libpugixml.a REQUIRED)

# What code needs to include the private headers under src/.
add_library(cruller_internal INTERFACE)
target_include_directories(cruller_internal INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE shipped_sources CONFIGURE_DEPENDS suites/api/*.cpp suites/images/*.cpp suites/random/*.cpp)
list(REMOVE_ITEM sources ${shipped_sources})

add_library(utest_helper STATIC ${sources})
add_library(Cruller::utest_helper ALIAS utest_helper)
# An installed runner finds its kernels relative to itself, and one in the build tree in the sources.
set_target_properties(utest_helper PROPERTIES CRULLER_KERNELS "${data_from_bin}/kernels;${PROJECT_SOURCE_DIR}/kernels")
target_compile_features(utest_helper PUBLIC cxx_std_23)
compile_folders_as_one(utest_helper)
target_precompile_headers(utest_helper PRIVATE ${cruller_standard_headers})
target_include_directories(utest_helper PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                        PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(utest_helper SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
# A reference result must not depend on whether the host fuses a multiply and an add.
target_compile_options(utest_helper PUBLIC -ffp-contract=off)
# Neither changes a result. Without them no reference that rounds, divides or calls libm is vectorised, and
# a user's rows hold references too.
target_compile_options(utest_helper PUBLIC -fno-math-errno -fno-trapping-math)
target_link_libraries(utest_helper
  PUBLIC OpenCL::OpenCL
  PRIVATE Threads::Threads ${CMAKE_DL_LIBS}
          "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/cruller/libpugixml.a>"
          "$<BUILD_INTERFACE:${PUGIXML_ARCHIVE};cruller_internal;CLI11::CLI11;nlohmann_json::nlohmann_json>")
# A driver may need a newer C++ runtime than the system's, and fails to load once that one is loaded.
target_link_options(utest_helper PUBLIC -static-libstdc++ -static-libgcc)

file(CONFIGURE OUTPUT embedded/version.hpp CONTENT "#define CRULLER_VERSION \"@PROJECT_VERSION@\"\n")
include("${PROJECT_SOURCE_DIR}/cmake/OpenClNames.cmake")
write_opencl_names()
include("${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake")
foreach(file IN ITEMS report/page/page.html report/page/page.css report/page/page.js repro/prelude.c)
  embed_text("${CMAKE_CURRENT_SOURCE_DIR}/${file}")
endforeach()
embed_text("${CMAKE_CURRENT_SOURCE_DIR}/report/benchmark.css")

# These suites register themselves, so only utest_run links them: a user's runner lists the user's cases alone.
add_library(shipped_suites OBJECT EXCLUDE_FROM_ALL ${shipped_sources})
target_link_libraries(shipped_suites PRIVATE utest_helper cruller_internal)
compile_folders_as_one(shipped_suites)
reuse_precompiled_headers(shipped_suites utest_helper)

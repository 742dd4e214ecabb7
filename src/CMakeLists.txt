find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED)
# The shared pugixml would pull in the shared C++ runtime; see the link options below.
find_library(PUGIXML_ARCHIVE libpugixml.a REQUIRED)

# What code needs to include the private headers under src/.
add_library(cruller_internal INTERFACE)
target_include_directories(cruller_internal INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}"
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(utest_helper STATIC ${sources})
add_library(Cruller::utest_helper ALIAS utest_helper)
# An installed runner finds its kernels relative to itself, and one in the build tree in the sources.
set_target_properties(utest_helper PROPERTIES CRULLER_KERNELS "${data_from_bin}/kernels;${PROJECT_SOURCE_DIR}/kernels")
target_compile_features(utest_helper PUBLIC cxx_std_20)
target_include_directories(utest_helper PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
file(CONFIGURE OUTPUT embedded/version.hpp CONTENT "#define CRULLER_VERSION \"@PROJECT_VERSION@\"\n")
target_include_directories(utest_helper PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
include("${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake")
# A reference result must not depend on whether the host fuses a multiply and an add.
target_compile_options(utest_helper PUBLIC -ffp-contract=off)
target_link_libraries(utest_helper
  PUBLIC OpenCL::OpenCL
  PRIVATE Threads::Threads ${CMAKE_DL_LIBS} "${PUGIXML_ARCHIVE}"
          "$<BUILD_INTERFACE:cruller_internal;CLI11::CLI11;nlohmann_json::nlohmann_json>")
# A driver may need a newer C++ runtime than the system's, and fails to load once that one is loaded.
target_link_options(utest_helper PUBLIC -static-libstdc++ -static-libgcc)

# A layer with libraries or flags of its own names them in its layer.cmake.
file(GLOB layers CONFIGURE_DEPENDS */layer.cmake)
foreach(layer IN LISTS layers)
  include("${layer}")
endforeach()

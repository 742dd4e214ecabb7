# The install tree, which can be moved, and the packages made of it.
include(CMakePackageConfigHelpers)

set(data "${CMAKE_INSTALL_DATADIR}/cruller")
set(kernels "${data}/kernels")
set(baselines "${data}/baselines")
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Cruller")

install(TARGETS utest_helper EXPORT CrullerTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
# So that a suite of the user's own needs no package for it.
install(FILES "${PUGIXML_ARCHIVE}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/cruller")
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY kernels baselines examples DESTINATION "${data}")
file(GLOB manual *.md LICENSE)
install(FILES ${manual} DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/cruller")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/cruller")

install(EXPORT CrullerTargets NAMESPACE Cruller:: DESTINATION "${package}")
configure_package_config_file(cmake/CrullerConfig.cmake.in package/CrullerConfig.cmake
                              INSTALL_DESTINATION "${package}" PATH_VARS kernels baselines)
write_basic_package_version_file(package/CrullerConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/CrullerAddSuite.cmake cmake/CrullerDiscover.cmake cmake/suite_main.cpp.in
              "${PROJECT_BINARY_DIR}/package/CrullerConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/CrullerConfigVersion.cmake"
        DESTINATION "${package}")

file(READ scripts/cruller-new-pair script)
string(REPLACE "/../examples/" "/${data_from_bin}/examples/" script "${script}")
file(GENERATE OUTPUT package/cruller-new-pair CONTENT "${script}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS scripts/cruller-new-pair)
install(PROGRAMS "${PROJECT_BINARY_DIR}/package/cruller-new-pair" TYPE BIN)

if(CRULLER_RUNNERS)
  foreach(runner utest_run benchmark_run)
    install(TARGETS ${runner})
    install(FILES packaging/completion.bash RENAME ${runner}
            DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
    # The page is made from the runner's --help, which a cross build cannot ask for.
    if(NOT CMAKE_CROSSCOMPILING)
      set(page "${PROJECT_BINARY_DIR}/package/${runner}.1")
      add_custom_command(OUTPUT "${page}" DEPENDS ${runner} packaging/ManPage.cmake packaging/runner.1.in
        COMMAND "${CMAKE_COMMAND}" "-Drunner=$<TARGET_FILE:${runner}>" "-Dpage=${page}" "-Dversion=${PROJECT_VERSION}"
                -P "${PROJECT_SOURCE_DIR}/packaging/ManPage.cmake" VERBATIM)
      add_custom_target(${runner}_man_page ALL DEPENDS "${page}")
      install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
    endif()
  endforeach()
  install(FILES packaging/completion.zsh RENAME _cruller DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_NAME cruller)
  set(CPACK_PACKAGE_CONTACT "The Cruller project" CACHE STRING "The maintainer that the .deb names")
  set(CPACK_PACKAGE_DESCRIPTION
      "Runs tests and benchmarks in the style of Beignet's utests, and piglit program tests,\non any OpenCL driver.")
  set(CPACK_PACKAGE_FILE_NAME "cruller-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "/build[^/]*/")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # A driver, and what building a suite of one's own takes.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
      "pocl-opencl-icd | opencl-icd, make | ninja-build, ocl-icd-opencl-dev")
  include(CPack)
endif()

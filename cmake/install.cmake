# What `cmake --install` installs. No file names the prefix, so the installed tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS heed EXPORT heed)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/heed TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/heed)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/heed)
install(EXPORT heed FILE heedConfig.cmake NAMESPACE heed:: DESTINATION ${package_directory})
write_basic_package_version_file(heedConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/heedConfigVersion.cmake DESTINATION ${package_directory})

file(RELATIVE_PATH pc_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
# Not in Libs.private, which a plain `pkg-config --libs` leaves out even when the library is static.
set(pc_math "")
if(UNIX)
  set(pc_math " -lm")
endif()
configure_file(${CMAKE_CURRENT_LIST_DIR}/heed.pc.in heed.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/heed.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

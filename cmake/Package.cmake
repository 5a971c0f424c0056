# What `cmake --install` and CPack deliver. The folders of src/api install their own products.

include(GNUInstallDirs)

# The program finds its libraries where it was linked with them, with no module loaded.
set_target_properties(whorl PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS whorl)

# These keep the checkout's layout, which the cases' input paths and the manual's links rely on.
set(shared_folder ${CMAKE_INSTALL_DATADIR}/whorl)
install(DIRECTORY config docs examples input DESTINATION ${shared_folder} USE_SOURCE_PERMISSIONS)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION ${shared_folder})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME whorl-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
include(CPack)

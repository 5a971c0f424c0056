# How a folder of src/ becomes a target.

# Compiles `source` into `target` once more, in the given language (c or cu) and precision.
function(add_variant target source language precision)
  get_filename_component(name ${source} NAME_WE)
  set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${name}_${precision}.${language})
  string(TOUPPER ${precision} precision)
  file(CONFIGURE OUTPUT ${wrapper} CONTENT
       "#define WHORL_${precision}\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
  target_sources(${target} PRIVATE ${wrapper})
endfunction()

# add_folder(NAME SOURCES ... KERNELS ... GPU_SOURCES ... LINK ... GPU_LINK ...)
# makes the library whorl_NAME.
#   SOURCES      are compiled once.
#   KERNELS      are compiled for each device and precision (see src/platform/base/loop.h).
#   GPU_SOURCES  are compiled once, if there is CUDA.
function(add_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 FOLDER "" ""
                        "SOURCES;KERNELS;GPU_SOURCES;LINK;GPU_LINK")
  set(target whorl_${name})
  add_library(${target} STATIC ${FOLDER_SOURCES} ${FOLDER_KERNELS})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PUBLIC ${FOLDER_LINK})
  foreach(source IN LISTS FOLDER_KERNELS)
    add_variant(${target} ${source} c single)
  endforeach()
  if(WHORL_HAS_CUDA)
    target_sources(${target} PRIVATE ${FOLDER_GPU_SOURCES})
    target_link_libraries(${target} PUBLIC ${FOLDER_GPU_LINK})
    foreach(source IN LISTS FOLDER_KERNELS)
      add_variant(${target} ${source} cu double)
      add_variant(${target} ${source} cu single)
    endforeach()
  endif()
endfunction()

# Gives `target` the Sources `name`: the files of src/ that match some patterns, for NVRTC.
function(embed_sources target name)
  set(root ${PROJECT_SOURCE_DIR}/src)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedSources.cmake)
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${root} ${patterns})
  list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE paths)
  add_custom_command(OUTPUT ${name}.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${files}" -DNAME=${name} -DOUTPUT=${name}.c
            -P ${script}
    DEPENDS ${script} ${paths}
    VERBATIM)
  target_sources(${target} PRIVATE ${name}.c)
endfunction()

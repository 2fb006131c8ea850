# lanework_embed(output.c file...) writes the table of src/jit/embedded.h. It runs this file as a script to do so.
if(CMAKE_SCRIPT_MODE_FILE)
  set(arrays "")
  set(rows "")
  set(number 0)
  foreach(file name IN ZIP_LISTS FILES NAMES)
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND arrays "static const unsigned char text_${number}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${name}\", text_${number}},\n")
    math(EXPR number "${number} + 1")
  endforeach()
  file(WRITE "${OUTPUT}" "#include \"jit/embedded.h\"\n${arrays}"
    "_Static_assert(${number} <= LW_MAX_EMBEDDED_FILES, \"lw_program has a flag for each file\");\n"
    "const lw_embedded_file lw_embedded_files[] = {\n${rows}    {0, 0}};\n")
  return()
endif()

function(lanework_embed output)
  set(files ${ARGN})
  list(TRANSFORM files REPLACE "^(include|src)/" "" OUTPUT_VARIABLE names)
  list(TRANSFORM files PREPEND "${PROJECT_SOURCE_DIR}/")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DFILES=${files}" "-DNAMES=${names}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
endfunction()

# The CPU kernels that the library carries: the calls below, precompiled by the command that has just been built.
if(CMAKE_CROSSCOMPILING)
  set(targets "")
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(targets x86-64-v3 x86-64-v4+vbmi2)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(targets armv8-a)
endif()
set(LANEWORK_CPU_TARGETS "${targets}" CACHE STRING "The targets for which the library carries kernels; it may be empty")

# add_calls(TYPES type... CALLS call...), where IN, OUT and OTHER are arrays of the type, and T is the type.
set(record "lanework record 1\n")
function(add_calls)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "" "TYPES;CALLS")
  foreach(type IN LISTS given_TYPES)
    list(JOIN given_CALLS "\n" calls)
    string(REPLACE IN "memory(T 1000 0)" calls "${calls}")
    string(REPLACE OUT "memory(T 1000 1)" calls "${calls}")
    string(REPLACE OTHER "memory(T 1000 2)" calls "${calls}")
    string(REPLACE PLACES "memory(i64 1000 3)" calls "${calls}")
    string(REPLACE NUMBER "memory(i64 1 4)" calls "${calls}")
    string(REPLACE T ${type} calls "${calls}")
    string(APPEND record "${calls}\n")
  endforeach()
  set(record "${record}" PARENT_SCOPE)
endfunction()

set(common i32 i64 u32 u64 f32 f64)
add_calls(TYPES u8 ${common} CALLS
  "lw_sort keys=IN output=OUT"
  "lw_replace data=IN old_value=value(T) new_value=value(T)"
  "lw_replace_copy input=IN output=OUT old_value=value(T) new_value=value(T)"
  "lw_copy input=IN output=OUT"
  "lw_fill output=OUT value=value(T)")
add_calls(TYPES ${common} CALLS
  "lw_sort keys=IN output=discard(1000) values=indices(1000) values_out=PLACES"
  "lw_sequence output=OUT start=value(T) step=value(i64)"
  "lw_gather source=IN indices=PLACES output=OUT"
  "lw_scatter source=IN indices=PLACES output=OUT"
  "lw_argmin input=IN index=NUMBER"
  "lw_argmax input=IN index=NUMBER"
  "lw_adjacent_difference input=IN output=OUT function=difference"
  "lw_exclusive_scan input=IN output=OUT function=sum"
  "lw_select input=IN output=OUT count=NUMBER predicate=none stencil=memory(bool 1000 2)"
  # The Python package reads a mask this way.
  "lw_select input=IN output=OUT count=NUMBER predicate=none stencil=map(bool memory(u8 1000 2) function(\"x != 0\"))"
  "lw_unique input=IN output=OUT count=NUMBER"
  "lw_select input=IN output=OUT count=NUMBER predicate=none"
  "lw_run_length_encode input=IN values=OUT lengths=PLACES count=NUMBER"
  "lw_count_if input=IN count=NUMBER predicate=none"
  "lw_reduce input=IN output=memory(T 10 1) function=sum row_length=100"
  "lw_inclusive_scan input=IN output=OUT function=sum row_length=100"
  "lw_merge first=IN second=OTHER output=memory(T 2000 1)"
  "lw_top_k keys=IN output=memory(T 10 1) indices=memory(i64 10 3)"
  "lw_is_sorted keys=IN output=memory(bool 1 1)"
  "lw_lower_bound keys=IN needles=OTHER output=PLACES"
  "lw_upper_bound keys=IN needles=OTHER output=PLACES")
foreach(operator sum product min max)
  add_calls(TYPES ${common} CALLS
    "lw_reduce input=IN output=memory(T 1 1) function=${operator}"
    "lw_inclusive_scan input=IN output=OUT function=${operator}")
endforeach()
foreach(operator and or xor)
  add_calls(TYPES i32 i64 u32 u64 CALLS "lw_reduce input=IN output=memory(T 1 1) function=${operator}")
endforeach()
foreach(sign i u)
  add_calls(TYPES ${sign}32 CALLS
    "lw_reduce input=IN output=memory(${sign}64 1 1) function=sum"
    "lw_reduce input=IN output=memory(${sign}64 10 1) function=sum row_length=100"
    "lw_inclusive_scan input=IN output=memory(${sign}64 1000 1) function=sum"
    "lw_inclusive_scan input=IN output=memory(${sign}64 1000 1) function=sum row_length=100"
    "lw_exclusive_scan input=IN output=memory(${sign}64 1000 1) function=sum")
endforeach()

set(folder "${PROJECT_BINARY_DIR}/built_in")
file(CONFIGURE OUTPUT "${folder}/built_in.record" CONTENT "${record}")
list(TRANSFORM LANEWORK_CPU_TARGETS PREPEND --target= OUTPUT_VARIABLE targets)
if(targets)
  add_custom_command(OUTPUT "${folder}/built_in.bundle"
    COMMAND "${CMAKE_COMMAND}" -E env "LANEWORK_CC=${CMAKE_C_COMPILER}" LANEWORK_CFLAGS=
      $<TARGET_FILE:lanework_tool> precompile ${targets} --output built_in.bundle built_in.record
    DEPENDS lanework_tool "${folder}/built_in.record"
    WORKING_DIRECTORY "${folder}"
    COMMENT "Precompiling the built-in kernels for ${LANEWORK_CPU_TARGETS}"
    VERBATIM)
else()
  file(WRITE "${folder}/built_in.bundle" "")
endif()

add_library(lanework_bundle OBJECT cmake/built_in_bundle.c "${folder}/built_in.bundle")
set_source_files_properties(cmake/built_in_bundle.c PROPERTIES OBJECT_DEPENDS "${folder}/built_in.bundle")
target_include_directories(lanework_bundle PRIVATE include src "${folder}")
set_target_properties(lanework_bundle PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Targets: lanework::lanework (shared), lanework::static, lanework::device for the headers alone, and lanework::tool.
include("${CMAKE_CURRENT_LIST_DIR}/lanework-targets.cmake")

# The component mpi adds lanework::mpi.
if("mpi" IN_LIST lanework_FIND_COMPONENTS)
  if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/lanework-mpi-targets.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/lanework-mpi-targets.cmake")
    # In C++, mpi.h may need a library of its own.
    foreach(lanework_language C CXX)
      if(CMAKE_${lanework_language}_COMPILER_LOADED)
        find_package(MPI REQUIRED COMPONENTS ${lanework_language})
        set_property(TARGET lanework::mpi APPEND PROPERTY INTERFACE_LINK_LIBRARIES MPI::MPI_${lanework_language})
      endif()
    endforeach()
    set(lanework_mpi_FOUND TRUE)
  elseif(lanework_FIND_REQUIRED_mpi)
    set(lanework_FOUND FALSE)
    set(lanework_NOT_FOUND_MESSAGE "This Lanework was built without MPI. Build it with -DLANEWORK_MPI=ON.")
  endif()
endif()

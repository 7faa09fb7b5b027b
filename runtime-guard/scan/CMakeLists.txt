weir_component(scan DESCRIPTION "The output scan" USES core
  SOURCES batch.cpp controls.cpp credentials.cpp destination.cpp entry.cpp finding.cpp text.cpp walk.cpp)

add_subdirectory(scanner)

# Builds the example on an installed copy: cmake -S engine/c -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.16)
project(example C)
find_package(siltwater 0.2 REQUIRED)

add_executable(example example.c)
target_link_libraries(example PRIVATE siltwater::siltwater)

add_executable(example-shared example.c)
target_link_libraries(example-shared PRIVATE siltwater::shared $<$<NOT:$<BOOL:${WIN32}>>:m>)

cmake_minimum_required(VERSION 3.20)
project(Gate LANGUAGES C)

find_package(Intercut REQUIRED)
find_package(raylib REQUIRED)
add_executable(gate gate.c)
target_link_libraries(gate Intercut::intercut raylib $<$<BOOL:${UNIX}>:m>)

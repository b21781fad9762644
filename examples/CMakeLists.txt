# Builds the C and C++ examples on an installed library:
#
#     cmake -S examples -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build

cmake_minimum_required(VERSION 3.16)
project(SecondLookExamples C CXX)

find_package(SecondLook 0.1 REQUIRED)

add_executable(review c/review.c)
target_compile_features(review PRIVATE c_std_99)
target_link_libraries(review PRIVATE SecondLook::shared)

add_executable(review-json cpp/review.cpp)
target_compile_features(review-json PRIVATE cxx_std_17)
target_link_libraries(review-json PRIVATE SecondLook::static)

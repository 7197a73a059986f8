load("//tools:build_defs.bzl", "afdo_library")

afdo_library(
    name = "instr",
    visibility = ["//:__subpackages__"],
    deps = ["//gcov_model"],
)

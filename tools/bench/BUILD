load("//tools:build_defs.bzl", "afdo_program")

afdo_program(
    name = "bench",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//:gcov_model",
        "//afdo/cli/common",
    ],
)

# The manual's example, so that the library is timed as its users call it.
genrule(
    name = "library_example",
    srcs = ["//docs:library.md"],
    outs = ["library_merge.cc"],
    cmd = "sed -n '/^```cpp/,/^```$$/{/^```/!p}' $< >$@",
)

afdo_program(
    name = "library_merge",
    srcs = [":library_example"],
    visibility = ["//afdo/driver:__pkg__"],
    deps = ["//:gcov_model"],
)

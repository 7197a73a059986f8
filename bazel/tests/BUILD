load("//bazel:defs.bzl", "afdo_overlap_test")
load("//tools:build_defs.bzl", "afdo_tests")
load(":rules.bzl", "afdo_profile")

# Hosts with odd counts, so that rounding twice would show.
[
    afdo_profile(
        name = "host%d" % i,
        srcs = [source],
        weights = {source: "0.0%d7" % (i + 1)},
    )
    for i, source in enumerate([
        "//testdata:a.gcov",
        "//testdata:b.gcov",
    ] * 4)
]

filegroup(
    name = "field",
    srcs = [":host%d" % i for i in range(5)],
)

filegroup(
    name = "bench",
    srcs = [":host%d" % i for i in range(5, 8)],
)

[
    afdo_profile(
        name = name,
        srcs = [
            ":bench",
            ":field",
        ],
        fan_in = 2,
        flags = ["--top-functions=3"],
        gcc = 16,
        normalize = normalize,
        weights = {":field": "0.3"},
    )
    for name, normalize in [
        ("weighted", False),
        ("blended", True),
    ]
]

# Each has more inputs than fan_in, and would differ or fail if it were sharded.
[
    afdo_profile(
        name = name + suffix,
        srcs = [
            first,
            second,
        ],
        fan_in = 2,
        normalize = normalize,
        programs = programs,
        weights = {first: "0.3"},
    )
    for name, first, second, programs in [
        ("instrumented", "//testdata:runs", "//testdata:instr/clang19/pgo/abc.profdata", []),
        (
            "recorded",
            ":recordings",
            "//testdata:recorded/collatz.data",
            ["//testdata:recorded/collatz"],
        ),
    ]
    for suffix, normalize in [
        ("", False),
        ("_blend", True),
    ]
]

genrule(
    name = "recordings",
    srcs = ["//testdata:recorded/collatz.data"],
    outs = ["run%d.data" % i for i in range(3)],
    cmd = "for out in $(OUTS); do cp $< $$out; done",
)

afdo_overlap_test(
    name = "overlap_test",
    baseline = "//testdata:a.gcov",
    min_overlap = "0.99",
    profile = ":host6",
    tags = ["rules"],
)

afdo_overlap_test(
    name = "drifted",
    baseline = "//testdata:a.gcov",
    min_overlap = "0.99",
    profile = "//testdata:b.gcov",
    tags = ["manual"],  # It must fail: rule_test runs it.
)

afdo_tests(
    name = "tests",
    data = [
        ":bench",
        ":blended",
        ":drifted",
        ":field",
        ":instrumented",
        ":instrumented_blend",
        ":recorded",
        ":recorded_blend",
        ":weighted",
        "//afdo/cli:afdo_merge",
        "//testdata",
    ],
    tags = ["rules"],
    deps = [],
)

"""How the project's libraries, programs and tests are compiled."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

# Debian's Abseil includes <ciso646>, which has a #warning.
LANGUAGE_FLAGS = ["-std=c++23", "-Wall", "-Wextra", "-Wshadow", "-Wno-missing-field-initializers", "-Wno-cpp"]

# A fused multiply-add rounds once where others round twice, which would change outputs.
_COPTS = LANGUAGE_FLAGS + ["-ffp-contract=off"] + select({
    "@afdo_merge//tools:warnings_are_errors": ["-Werror"],
    "//conditions:default": [],
})

def _as_one_unit(name, srcs):
    """Joins the C++ sources among `srcs`, since each would spend most of its time on the same headers."""
    sources = [file for file in srcs if file.endswith(".cc")]
    if len(sources) < 2:
        return srcs
    native.genrule(
        name = name + "_unit",
        srcs = sources,
        outs = [name + "_unit.cc"],
        cmd = """awk 'FNR == 1 { print "#line 1 \\"" FILENAME "\\"" } 1' $(SRCS) >$@""",
    )
    return [name + "_unit"] + [file for file in srcs if file not in sources]

def afdo_library(name, deps = [], **kwargs):
    """The package's sources, apart from tests and programs, as one library."""
    srcs = kwargs.pop("srcs", native.glob(["*.cc"], exclude = ["*_test.cc", "*_main.cc"], allow_empty = True))
    cc_library(
        name = name,
        srcs = _as_one_unit(name, srcs),
        hdrs = kwargs.pop("hdrs", native.glob(["*.h"], allow_empty = True)),
        copts = _COPTS,
        linkstatic = True,
        deps = deps + ["@afdo_merge//third_party:absl"],
        **kwargs
    )

def afdo_program(name, srcs, **kwargs):
    """A self-contained program: loading shared libraries would double a small merge's time."""
    cc_binary(
        name = name,
        srcs = _as_one_unit(name, srcs),
        copts = _COPTS,
        linkopts = select({
            "@afdo_merge//tools:link_dynamically": [],
            "//conditions:default": ["-static"],
        }),
        **kwargs
    )

def afdo_tests(name, deps, tags = [], not_emulated = [], **kwargs):
    """One test for each of the package's *_test.cc files, and a suite of them.

    Args:
      name: the suite.
      deps: what the tests use, besides //afdo/testing.
      tags: of all the tests.
      not_emulated: the files that cannot run under qemu-user.
      **kwargs: passed to each cc_test.
    """
    sources = kwargs.pop("srcs", native.glob(["*_test.cc"], allow_empty = True))
    for source in sources:
        cc_test(
            name = source[:-len(".cc")],
            srcs = [source],
            # Test bodies gain nothing from the optimizer, and compile 3x faster.
            copts = _COPTS + ["-O0", "-U_FORTIFY_SOURCE"],
            deps = deps + ["@afdo_merge//afdo/testing"],
            tags = tags + (["no-emulator"] if source in not_emulated else []),
            **kwargs
        )
    native.test_suite(name = name, tests = [source[:-len(".cc")] for source in sources])

load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")

SYSROOT = "%{sysroot}"

TOOLS = "%{tools}"

# The flags are those that Bazel gives the machine's own GCC.
cc_toolchain_config(
    name = "config",
    abi_libc_version = "local",
    abi_version = "local",
    compile_flags = [
        "--sysroot=" + SYSROOT,
        "-idirafter%s/usr/include/aarch64-linux-gnu" % SYSROOT,
        "-fstack-protector",
    ],
    compiler = "gcc",
    cpu = "aarch64",
    cxx_builtin_include_directories = [
        TOOLS.rpartition("/bin/")[0] + "/lib/gcc",
        SYSROOT + "/usr/include",
    ],
    host_system_name = "local",
    link_flags = [
        "--sysroot=" + SYSROOT,
        "-B%s/usr/lib/aarch64-linux-gnu" % SYSROOT,
        # The tests too, so that the emulator has no libraries to find.
        "-static",
        "-Wl,-z,relro,-z,now",
    ],
    link_libs = [
        "-lstdc++",
        "-lm",
    ],
    opt_compile_flags = [
        "-g0",
        "-O2",
        "-D_FORTIFY_SOURCE=1",
        "-DNDEBUG",
        "-ffunction-sections",
        "-fdata-sections",
    ],
    opt_link_flags = ["-Wl,--gc-sections"],
    target_libc = "glibc",
    target_system_name = "aarch64-linux-gnu",
    tool_paths = {
        tool: TOOLS + tool
        for tool in "ar cpp dwp gcc gcov ld llvm-cov nm objcopy objdump strip".split(" ")
    },
    toolchain_identifier = "aarch64",
    unfiltered_compile_flags = ["-fno-canonical-system-headers"],
)

filegroup(name = "nothing")

# Newer libraries make Bazel link again.
filegroup(
    name = "versions",
    srcs = ["VERSIONS"],
)

# buildifier: disable=native-cc-toolchain
cc_toolchain(
    name = "gcc",
    all_files = ":versions",
    compiler_files = ":nothing",
    dwp_files = ":nothing",
    linker_files = ":versions",
    objcopy_files = ":nothing",
    strip_files = ":nothing",
    toolchain_config = ":config",
)

toolchain(
    name = "toolchain",
    target_compatible_with = [
        "@platforms//cpu:aarch64",
        "@platforms//os:linux",
    ],
    toolchain = ":gcc",
    toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
)

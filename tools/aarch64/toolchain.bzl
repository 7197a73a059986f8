"""The cross compiler for AArch64 and the sysroot that ./run installs."""

def _arm_toolchain_impl(ctx):
    sysroot = ctx.os.environ.get("AFDO_ARM_SYSROOT")
    if not sysroot:
        fail("use `./run package` or `./run test-arm`, which set up the Arm libraries")
    tools = ctx.os.environ["AFDO_ARM_TOOLS"]
    ctx.symlink(sysroot + "/VERSIONS", "VERSIONS")
    ctx.template("BUILD", ctx.attr._build, {"%{sysroot}": sysroot, "%{tools}": tools})

arm_toolchain = repository_rule(
    implementation = _arm_toolchain_impl,
    attrs = {"_build": attr.label(default = "//tools/aarch64:toolchain.BUILD")},
    environ = ["AFDO_ARM_SYSROOT", "AFDO_ARM_TOOLS"],
)

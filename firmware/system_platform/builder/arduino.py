"""SCons script: adds the system's Arduino core to the build."""

import os

from SCons.Script import DefaultEnvironment

env = DefaultEnvironment()
root = os.environ["FUZZYNOSE_ARDUINO_AVR"]
core = f"{root}/cores/arduino"
env.Append(
    # WString.cpp needs DECIMAL_DIG, which gcc 5.4 defines for C alone.
    CPPDEFINES=["ARDUINO_ARCH_AVR", ("ARDUINO", 10808), ("DECIMAL_DIG", "__DECIMAL_DIG__")],
    CPPPATH=[core, f"{root}/variants/{env.BoardConfig().get('build.variant')}"],
    LIBSOURCE_DIRS=[f"{root}/libraries"],
)

# Every project for a board shares the compiled core.
shared = env.Clone()
shared.CacheDir(env.subst("$PROJECT_CORE_DIR/arduino-cache"))
env.Prepend(LIBS=[shared.BuildLibrary("$BUILD_DIR/FrameworkArduino", core)])

# A script: writes OUTPUT, a C file that defines the Sources NAME (see src/platform/jit/program.h) from FILES,
# which are relative to ROOT.

set(code "#include \"platform/jit/program.h\"\n\n")
set(number 0)
foreach(file IN LISTS FILES)
  file(READ ${ROOT}/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND code "static const unsigned char text_${number}[] = {${bytes}0};\n")
  string(APPEND names "\"${file}\",")
  string(APPEND texts "(const char *)text_${number},")
  math(EXPR number "${number} + 1")
endforeach()
file(WRITE ${OUTPUT} "${code}
static const char *const names[] = {${names}};
static const char *const texts[] = {${texts}};
const Sources ${NAME} = {${number}, names, texts};
")

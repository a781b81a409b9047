find_library(SHEAF_LIBLLVM NAMES LLVM-22 LLVM HINTS "${SHEAF_LLVM_ROOT}/lib" REQUIRED)

# The same shared library that clang loads, so a plugin and its host agree on every global.
add_library(sheaf_llvm INTERFACE)
target_include_directories(sheaf_llvm SYSTEM INTERFACE "${SHEAF_LLVM_ROOT}/include")
target_link_libraries(sheaf_llvm INTERFACE "${SHEAF_LIBLLVM}")
target_compile_options(sheaf_llvm INTERFACE -fno-exceptions -fvisibility-inlines-hidden)

# For the driver, which would take ten times as long to start if it loaded that library. The linker
# drops the unused code that needs the rest of LLVM.
add_library(sheaf_llvm_support INTERFACE)
target_include_directories(sheaf_llvm_support SYSTEM INTERFACE "${SHEAF_LLVM_ROOT}/include")
foreach(part Object BinaryFormat TargetParser Support Demangle)
  find_library(SHEAF_LIBLLVM_${part} libLLVM${part}.a HINTS "${SHEAF_LLVM_ROOT}/lib" REQUIRED)
  target_link_libraries(sheaf_llvm_support INTERFACE "${SHEAF_LIBLLVM_${part}}")
endforeach()
target_link_options(sheaf_llvm_support INTERFACE LINKER:--gc-sections)

sheaf_precompile(llvm_headers LIBRARIES sheaf_llvm HEADERS
  llvm/ADT/PostOrderIterator.h llvm/ADT/SetVector.h llvm/ADT/StringExtras.h llvm/Analysis/LoopInfo.h
  llvm/Analysis/ValueTracking.h llvm/Analysis/VectorUtils.h llvm/IR/DebugInfo.h llvm/IR/IRBuilder.h
  llvm/IR/InstIterator.h llvm/IR/IntrinsicInst.h llvm/IR/Module.h llvm/IR/PatternMatch.h
  llvm/Passes/PassBuilder.h llvm/Target/TargetMachine.h llvm/Transforms/Utils/BasicBlockUtils.h
  llvm/Transforms/Utils/Cloning.h llvm/Transforms/Utils/Local.h)

sheaf_precompile(clang_headers LIBRARIES sheaf_llvm HEADERS
  clang/AST/ASTContext.h clang/AST/Attr.h clang/Frontend/CompilerInstance.h clang/Lex/Preprocessor.h
  clang/Sema/Sema.h)

# A part of the compiler: sheaf_compiler_library(name SOURCES ... [DEPENDS ...])
function(sheaf_compiler_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC sheaf_llvm ${arg_DEPENDS})
  sheaf_use_precompiled(llvm_headers ${name})
endfunction()

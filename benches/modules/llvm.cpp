// The peer: reads a module with LLVM, and counts the attributes of its functions and calls.
//
// For each path on standard input it prints the seconds taken and the count. The file is in memory
// before the clock starts. The module is freed after it stops, but before the answer, which starts
// the other side's turn.

#include <chrono>
#include <iostream>
#include <string>

#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

static std::unique_ptr<Module> readText(MemoryBufferRef file, LLVMContext &context) {
  auto module = std::make_unique<Module>("", context);
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(file), SMLoc());
  SMDiagnostic error;
  LLParser parser(file.getBuffer(), sources, error, module.get(), nullptr, context);
  if (parser.Run(/*UpgradeDebugInfo=*/false)) {
    error.print("peer", errs());
    std::exit(1);
  }
  return module;
}

static std::unique_ptr<Module> readBitcode(MemoryBufferRef file, LLVMContext &context) {
  // Names of instructions are of no use here. Text cannot be read without them.
  context.setDiscardValueNames(true);
  return ExitOnError()(parseBitcodeFile(file, context));
}

static size_t countIn(AttributeList list) {
  size_t count = 0;
  for (AttributeSet set : list)
    count += set.getNumAttributes();
  return count;
}

struct Sample {
  double seconds;
  size_t count;
};

static Sample measure(const std::string &path) {
  auto file = ExitOnError()(errorOrToExpected(
      MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
                            /*IsVolatile=*/true)));
  auto start = std::chrono::steady_clock::now();
  LLVMContext context;
  auto module = (path.ends_with(".bc") ? readBitcode : readText)(*file, context);
  size_t count = 0;
  for (Function &function : *module) {
    // LLVM puts its own attributes on an intrinsic, in place of those in the file.
    count += function.isIntrinsic() ? 0 : countIn(function.getAttributes());
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        count += countIn(call->getAttributes());
  }
  std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return {taken.count(), count};
}

int main() {
  // Otherwise both readers run the verifier on any module that has debug information.
  const char *options[] = {"peer", "-disable-auto-upgrade-debug-info"};
  cl::ParseCommandLineOptions(2, options);

  for (std::string path; std::getline(std::cin, path);) {
    Sample sample = measure(path);
    std::cout << sample.seconds << ' ' << sample.count << std::endl;
  }
}

// Prints, as JSON, a specimen of assembly for each opcode in each encoding, with a register of its own in each operand.
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"
#include "llvm/Target/TargetMachine.h"
#include <set>

// The static libraries define these, but no installed header declares them.
extern "C" void LLVMInitializeAMDGPUTargetInfo(), LLVMInitializeAMDGPUTarget(), LLVMInitializeAMDGPUTargetMC();
namespace llvm {
struct SIInstrInfo {
  int pseudoToMCOpcode(int) const;
};
namespace AMDGPU {
enum class OpName : uint8_t;
OpName getOperandIdxName(uint16_t, int16_t);
} // namespace AMDGPU
} // namespace llvm

using namespace llvm;
using json::Array;
using json::Object;

// One GPU for each set of encodings.
static const char *GPUS[] = {"gfx600",  "gfx700",  "gfx803",  "gfx810",  "gfx900",  "gfx90a", "gfx942",
                             "gfx950",  "gfx1010", "gfx1030", "gfx1100", "gfx1150", "gfx1200"};

static Object specimen(unsigned opcode, unsigned encoded, const TargetSubtargetInfo &gpu, MCInstPrinter &printer) {
  auto &instructions = *gpu.getInstrInfo();
  auto &registers = *gpu.getRegisterInfo();
  const MCInstrDesc &description = instructions.get(encoded);
  MCInst instruction;
  instruction.setOpcode(encoded);
  SmallVector<MCRegister> taken;
  Array operands;
  for (unsigned index = 0; index < description.getNumOperands(); index++) {
    auto *registerClass = instructions.getRegClass(description, index);
    if (!registerClass) {
      // An export prints only the registers that its last operand enables.
      bool isMask = instructions.getName(opcode).starts_with("EXP") && index + 1 == description.getNumOperands();
      instruction.addOperand(MCOperand::createImm(isMask ? 15 : 0));
      continue;
    }
    auto isFree = [&](MCRegister each) { return none_of(taken, [&](auto other) { return registers.regsOverlap(each, other); }); };
    auto free = find_if(*registerClass, isFree);
    taken.push_back(free == registerClass->end() ? *registerClass->begin() : *free);
    instruction.addOperand(MCOperand::createReg(taken.back()));
    operands.push_back(Object{{"index", index}, {"register", registers.getName(taken.back())},
                              {"name", int(AMDGPU::getOperandIdxName(encoded, index))},
                              {"type", description.operands()[index].OperandType},
                              {"isDef", index < description.getNumDefs()},
                              {"tiedTo", description.getOperandConstraint(index, MCOI::TIED_TO)},
                              {"isEarlyClobber", description.getOperandConstraint(index, MCOI::EARLY_CLOBBER) >= 0}});
  }
  std::string text;
  raw_string_ostream stream(text);
  printer.printInst(&instruction, 0, "", gpu, stream);
  return Object{{"opcode", instructions.getName(opcode)}, {"text", text}, {"operands", std::move(operands)}};
}

int main() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  std::string error;
  Triple triple("amdgcn--");
  auto *target = TargetRegistry::lookupTarget(triple, error);
  auto *machine = target->createTargetMachine(triple, "", "", {}, std::nullopt);
  auto *printer = target->createMCInstPrinter(triple, 0, *machine->getMCAsmInfo(), *machine->getMCInstrInfo(), *machine->getMCRegisterInfo());
  LLVMContext context;
  Module module("specimens", context);
  std::set<std::pair<unsigned, int>> seen;
  Array rows;
  for (auto *name : GPUS) {
    auto *function = Function::Create(FunctionType::get(Type::getVoidTy(context), false), Function::ExternalLinkage, "f", module);
    function->addFnAttr("target-cpu", name);
    auto &gpu = *machine->getSubtargetImpl(*function);
    auto *instructions = gpu.getInstrInfo();
    for (unsigned opcode = 0; opcode < instructions->getNumOpcodes(); opcode++) {
      int encoded = reinterpret_cast<const SIInstrInfo *>(instructions)->pseudoToMCOpcode(opcode);
      if (encoded < 0 || instructions->get(encoded).isPseudo() || !seen.insert({opcode, encoded}).second) continue;
      // An encoding that has a pseudo opcode is met through it, on a GPU that has it.
      StringRef spelling = instructions->getName(opcode);
      if (encoded == opcode && !spelling.starts_with("IMAGE_") && !spelling.starts_with("V_DUAL_") && spelling != "V_ILLEGAL") continue;
      if (!spelling.contains("gfx1250")) rows.push_back(specimen(opcode, encoded, gpu, *printer));
    }
  }
  outs() << json::Value(std::move(rows));
}

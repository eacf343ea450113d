// Prints, as JSON, what LLVM knows of the amdgcn target. generate.ts compiles this and compacts its output.
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/TargetParser.h"

// The static libraries define these, but no installed header declares them.
extern "C" void LLVMInitializeAMDGPUTargetInfo(), LLVMInitializeAMDGPUTarget(), LLVMInitializeAMDGPUTargetMC();
namespace llvm {
struct SIInstrInfo {
  int pseudoToMCOpcode(int) const;
};
namespace AMDGPU {
enum class OpName : uint8_t;
OpName getOperandIdxName(uint16_t, int16_t);
bool isIntrinsicSourceOfDivergence(unsigned);
bool isIntrinsicAlwaysUniform(unsigned);
} // namespace AMDGPU
} // namespace llvm

using namespace llvm;
using json::Array;
using json::Object;

static LLVMContext context;
static Module module("facts", context);
static TargetMachine *machine;

static const TargetSubtargetInfo &subtarget(StringRef cpu, StringRef features = "") {
  auto *function = Function::Create(FunctionType::get(Type::getVoidTy(context), false), Function::ExternalLinkage, "f", module);
  function->addFnAttr("target-cpu", cpu);
  function->addFnAttr("target-features", features);
  return *machine->getSubtargetImpl(*function);
}

static int idOf(const TargetRegisterClass *registerClass) { return registerClass ? registerClass->getID() : -1; }

static Array featureNames(const FeatureBitset &bits) {
  Array names;
  for (auto &feature : machine->getMCSubtargetInfo()->getAllProcessorFeatures())
    if (bits[feature.Value]) names.push_back(feature.Key);
  return names;
}

static Array features() {
  Array rows;
  for (auto &feature : machine->getMCSubtargetInfo()->getAllProcessorFeatures())
    rows.push_back(Object{{"name", feature.Key}, {"implies", featureNames(feature.Implies.getAsBitset())}});
  return rows;
}

static Array gpus() {
  Array rows;
  for (auto &gpu : machine->getMCSubtargetInfo()->getAllProcessorDescriptions()) {
    auto *instructions = subtarget(gpu.Key).getInstrInfo();
    std::string encodable;
    for (unsigned opcode = 0; opcode < instructions->getNumOpcodes(); opcode++)
      encodable += reinterpret_cast<const SIInstrInfo *>(instructions)->pseudoToMCOpcode(opcode) < 0 ? '0' : '1';
    rows.push_back(Object{{"name", gpu.Key},
                          {"canonical", AMDGPU::getArchNameAMDGCN(AMDGPU::parseArchAMDGCN(gpu.Key))},
                          {"features", featureNames(gpu.Implies.getAsBitset())},
                          {"encodable", encodable}});
  }
  return rows;
}

static Array opcodes(const TargetRegisterInfo &registers) {
  // In the order of `Subtarget.hardwareMode`.
  const TargetInstrInfo *modes[] = {
      subtarget("gfx900").getInstrInfo(), subtarget("gfx1010").getInstrInfo(), subtarget("gfx90a").getInstrInfo(),
      subtarget("gfx1250").getInstrInfo()};
  Array rows;
  for (unsigned opcode = 0; opcode < modes[0]->getNumOpcodes(); opcode++) {
    const MCInstrDesc &description = modes[0]->get(opcode);
    Array operands, defs, uses;
    for (unsigned index = 0; index < description.getNumOperands(); index++) {
      Array classes;
      for (auto *mode : modes) classes.push_back(idOf(mode->getRegClass(description, index)));
      operands.push_back(Object{{"name", int(AMDGPU::getOperandIdxName(opcode, index))},
                                {"type", description.operands()[index].OperandType},
                                {"classes", std::move(classes)},
                                {"tiedTo", description.getOperandConstraint(index, MCOI::TIED_TO)},
                                {"isEarlyClobber", description.getOperandConstraint(index, MCOI::EARLY_CLOBBER) >= 0}});
    }
    for (auto physical : description.implicit_defs()) defs.push_back(registers.getName(physical));
    for (auto physical : description.implicit_uses()) uses.push_back(registers.getName(physical));
    Array traits;
#define TRAIT(name) if (description.name()) traits.push_back(#name);
    TRAIT(isVariadic) TRAIT(isTerminator) TRAIT(isBranch) TRAIT(isIndirectBranch) TRAIT(isBarrier) TRAIT(isReturn)
    TRAIT(isCall) TRAIT(mayLoad) TRAIT(mayStore) TRAIT(hasUnmodeledSideEffects) TRAIT(isConvergent)
    TRAIT(mayRaiseFPException) TRAIT(isCommutable) TRAIT(isPseudo) TRAIT(isMetaInstruction) TRAIT(isMoveImmediate)
    TRAIT(isCompare) TRAIT(isRematerializable) TRAIT(usesCustomInsertionHook) TRAIT(variadicOpsAreDefs)
    TRAIT(hasExtraSrcRegAllocReq) TRAIT(hasExtraDefRegAllocReq)
    rows.push_back(Object{{"name", modes[0]->getName(opcode)}, {"defCount", description.getNumDefs()},
                          {"operands", std::move(operands)}, {"implicitDefs", std::move(defs)},
                          {"implicitUses", std::move(uses)}, {"traits", std::move(traits)},
                          {"targetFlags", std::to_string(description.TSFlags)}});
  }
  return rows;
}

static Array classes(const TargetRegisterInfo &registers) {
  Array rows;
  for (auto *each : registers.regclasses()) {
    Array members, subclasses, withSubRegister, ofSubRegister;
    for (auto physical : *each) members.push_back(registers.getName(physical));
    for (auto *other : registers.regclasses())
      if (each->hasSubClass(other)) subclasses.push_back(other->getID());
    for (unsigned index = 1; index < registers.getNumSubRegIndices(); index++) {
      withSubRegister.push_back(idOf(registers.getSubClassWithSubReg(each, index)));
      ofSubRegister.push_back(idOf(registers.getSubRegisterClass(each, index)));
    }
    rows.push_back(Object{{"name", registers.getRegClassName(each)}, {"bits", registers.getRegSizeInBits(*each).getFixedValue()},
                          {"isAllocatable", each->isAllocatable()}, {"targetFlags", each->TSFlags},
                          {"isBase", each->isBaseClass()}, {"members", std::move(members)},
                          {"subclasses", std::move(subclasses)}, {"withSubRegister", std::move(withSubRegister)},
                          {"ofSubRegister", std::move(ofSubRegister)}});
  }
  return rows;
}

static Array physicalRegisters(const TargetRegisterInfo &registers) {
  Array rows;
  for (unsigned physical = 1; physical < registers.getNumRegs(); physical++)
    rows.push_back(Object{{"name", registers.getName(physical)}, {"baseClass", idOf(registers.getPhysRegBaseClass(physical))}});
  return rows;
}

static Array subRegisterIndices(const TargetRegisterInfo &registers) {
  Array names;
  for (unsigned index = 1; index < registers.getNumSubRegIndices(); index++) names.push_back(registers.getSubRegIndexName(index));
  return names;
}

// The result's type and then each argument's, in prefix form. target/intrinsic-signatures.ts says what the words mean.
static std::string signatureOf(unsigned id) {
  using Kind = Intrinsic::IITDescriptor;
  SmallVector<Kind> parts;
  Intrinsic::getIntrinsicInfoTableEntries(id, parts);
  std::string text;
  raw_string_ostream out(text);
  for (auto &part : parts) {
    switch (part.Kind) {
    case Kind::Void: out << "void"; break;
    case Kind::VarArg: out << "..."; break;
    case Kind::Token: out << "token"; break;
    case Kind::Metadata: out << "metadata"; break;
    case Kind::Half: out << "half"; break;
    case Kind::BFloat: out << "bfloat"; break;
    case Kind::Float: out << "float"; break;
    case Kind::Double: out << "double"; break;
    case Kind::Integer: out << "i" << part.Integer_Width; break;
    case Kind::Vector: out << "v" << part.Vector_Width.getKnownMinValue(); break;
    case Kind::Pointer: out << "p" << part.Pointer_AddressSpace; break;
    case Kind::Struct: out << "s" << part.Struct_NumElements; break;
    case Kind::Argument: out << "AIFVP??M"[part.getArgumentKind()] << part.getArgumentNumber(); break;
    case Kind::SameVecWidthArgument: out << "W" << part.getArgumentNumber(); break;
    case Kind::VecElementArgument: out << "E" << part.getArgumentNumber(); break;
    default: out << "?";
    }
    if (&part != &parts.back()) out << " ";
  }
  return text;
}

static Array intrinsics() {
  Array rows;
  for (unsigned id = 1; id < Intrinsic::num_intrinsics; id++) {
    StringRef name = Intrinsic::getBaseName(id);
    if (Intrinsic::isTargetIntrinsic(id) && !name.starts_with("llvm.amdgcn.")) continue;
    // The attributes of an argument do not depend on its type, save for ranges, which need the width to agree.
    SmallVector<Type *> parameters(32, Type::getInt32Ty(context));
    auto attributes = Intrinsic::getAttributes(context, id, FunctionType::get(parameters[0], parameters, false));
    Array immediates;
    for (unsigned index = 0; index < parameters.size(); index++)
      if (attributes.hasParamAttr(index, Attribute::ImmArg)) immediates.push_back(index);
    auto effects = attributes.getMemoryEffects();
    rows.push_back(Object{{"name", name}, {"immediateArguments", std::move(immediates)},
                          {"signature", signatureOf(id)}, {"attributes", attributes.getFnAttrs().getAsString()},
                          {"resultAlignment", attributes.getRetAlignment().valueOrOne().value()},
                          {"hasSideEffects", !effects.doesNotAccessMemory()},
                          {"onlyReadsMemory", effects.onlyReadsMemory()},
                          {"isConvergent", attributes.hasFnAttr(Attribute::Convergent)},
                          {"isSourceOfDivergence", AMDGPU::isIntrinsicSourceOfDivergence(id)},
                          {"isAlwaysUniform", AMDGPU::isIntrinsicAlwaysUniform(id)}});
  }
  return rows;
}

int main() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  std::string error;
  Triple triple("amdgcn--");
  machine = TargetRegistry::lookupTarget(triple, error)->createTargetMachine(triple, "", "", {}, std::nullopt);
  auto &registers = *subtarget("gfx900").getRegisterInfo();
  outs() << json::Value(Object{{"features", features()}, {"gpus", gpus()}, {"opcodes", opcodes(registers)},
                               {"classes", classes(registers)}, {"registers", physicalRegisters(registers)},
                               {"subRegisterIndices", subRegisterIndices(registers)}, {"intrinsics", intrinsics()}});
}

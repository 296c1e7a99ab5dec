"""The numbers of SPIR-V's instructions, and of its two extended sets. A number follows the one before, unless given."""

from pyopt.dialects.spirv.words import numbered

CORE = numbered("""
    Undef=1 Name=5 Extension=10 ExtInstImport ExtInst MemoryModel=14 EntryPoint ExecutionMode Capability
    TypeVoid=19 TypeBool TypeInt TypeFloat TypeVector TypeMatrix TypeArray=28 TypeRuntimeArray TypeStruct
    TypePointer=32 TypeFunction ConstantTrue=41 ConstantFalse Constant ConstantComposite
    SpecConstantTrue=48 SpecConstantFalse SpecConstant SpecConstantComposite
    Function=54 FunctionParameter FunctionEnd FunctionCall
    Variable=59 Load=61 Store CopyMemory AccessChain=65 PtrAccessChain=67 InBoundsPtrAccessChain=70
    Decorate MemberDecorate
    VectorExtractDynamic=77 VectorInsertDynamic VectorShuffle CompositeConstruct CompositeExtract CompositeInsert
    Transpose=84 MatrixTimesScalar=143 VectorTimesMatrix MatrixTimesVector MatrixTimesMatrix
    ConvertFToU=109 ConvertFToS ConvertSToF ConvertUToF UConvert SConvert FConvert
    ConvertPtrToU=117 ConvertUToPtr=120 PtrCastToGeneric GenericCastToPtr Bitcast=124
    SNegate=126 FNegate IAdd FAdd ISub FSub IMul FMul UDiv SDiv FDiv UMod SRem SMod FRem FMod VectorTimesScalar
    Dot=148 IAddCarry ISubBorrow UMulExtended SMulExtended Any=154 All IsNan IsInf IsFinite
    Ordered=162 Unordered LogicalEqual LogicalNotEqual LogicalOr LogicalAnd LogicalNot Select IEqual INotEqual
    UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThan SLessThan ULessThanEqual SLessThanEqual
    FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan FUnordLessThan FOrdGreaterThan FUnordGreaterThan
    FOrdLessThanEqual FUnordLessThanEqual FOrdGreaterThanEqual FUnordGreaterThanEqual
    ShiftRightLogical=194 ShiftRightArithmetic ShiftLeftLogical BitwiseOr BitwiseXor BitwiseAnd Not
    BitFieldInsert BitFieldSExtract BitFieldUExtract BitReverse BitCount ControlBarrier=224 MemoryBarrier
    AtomicExchange=229 AtomicCompareExchange AtomicIIncrement=232 AtomicIDecrement AtomicIAdd AtomicISub
    AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor
    Phi=245 LoopMerge SelectionMerge Label Branch BranchConditional Return=253 ReturnValue Unreachable
    GroupBroadcast=263 GroupIAdd GroupFAdd GroupFMin GroupUMin GroupSMin GroupFMax GroupUMax GroupSMax
    GroupNonUniformElect=333 GroupNonUniformAll GroupNonUniformAny GroupNonUniformAllEqual GroupNonUniformBroadcast
    GroupNonUniformBallot=339 GroupNonUniformBallotBitCount=342 GroupNonUniformBallotFindLSB
    GroupNonUniformBallotFindMSB GroupNonUniformShuffle=345 GroupNonUniformShuffleXor
    GroupNonUniformShuffleUp GroupNonUniformShuffleDown GroupNonUniformIAdd GroupNonUniformFAdd GroupNonUniformIMul
    GroupNonUniformFMul GroupNonUniformSMin GroupNonUniformUMin GroupNonUniformFMin GroupNonUniformSMax
    GroupNonUniformUMax GroupNonUniformFMax GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr
    GroupNonUniformBitwiseXor GroupNonUniformLogicalAnd GroupNonUniformLogicalOr GroupNonUniformLogicalXor
    GroupNonUniformQuadSwap=366 GroupNonUniformRotateKHR=4431
    SDot=4450 UDot SUDot SDotAccSat UDotAccSat SUDotAccSat
    TypeCooperativeMatrixKHR KHR.CooperativeMatrixLoad KHR.CooperativeMatrixStore KHR.CooperativeMatrixMulAdd
    EXT.AtomicFAdd=6035 KHR.GroupIMul=6401 KHR.GroupFMul
""")

GLSL = numbered("""
    Round=1 RoundEven FAbs=4 SAbs FSign SSign Floor Ceil Fract Sin=13 Cos Tan Asin Acos Atan Sinh Cosh Tanh
    Asinh Acosh Atanh Pow=26 Exp Log Exp2 Log2 Sqrt InverseSqrt FMin=37 UMin SMin FMax UMax SMax FClamp UClamp SClamp
    FMix Fma=50 FrexpStruct=52 Ldexp PackSnorm4x8 PackHalf2x16=58 UnpackHalf2x16=62 UnpackSnorm4x8
    Length=66 Distance Cross Normalize Reflect=71 FindILsb=73 FindSMsb FindUMsb
""")

OPENCL = numbered("""
    acos acosh asin=3 asinh atan=6 atan2 atanh ceil=12 cos=14 cosh erf=18 exp fabs=23 floor=25 fma fmax fmin log=37
    pow=48 rint=53 round=55 rsqrt sin sinh=59 sqrt=61 tan tanh mix=99 s_abs=141 s_max=156 u_max s_min u_min printf=184
""")

mirscopeLesson: 2
id: reading-mir
title: Reading MIR
summary: Registers, types and opcodes, and the stages that turn them into GPU instructions.
minutes: 15
steps:
  - id: anatomy
    title: A function, line by line
    text: |
      Between LLVM IR and assembly, a program is in **Machine IR**, or MIR. The function in the editor returns
      `w * h - 1`. Each line is one instruction:

      ```
      %area:_(s32) = G_MUL %w, %h
      ```

      - `%area` is a **virtual register**. There are as many as you like, and each is assigned once (SSA form).
      - `s32` is its **type**: 32 bits. The `_` says that it has no home in the hardware yet.
      - `G_MUL` is a **generic** opcode, the same for every processor that LLVM knows.

      Names with a `$` are **physical registers**. Arguments arrive in those listed under `liveins`, and the result
      leaves in `$vgpr0`, which the lists shorten to `v0`.

      Click [%area](#sel=register.%25area) here or anywhere else, and it lights up wherever it appears.
    source: &area |
      name: last_pixel
      body: |
        bb.0:
          liveins: $vgpr0, $vgpr1
          %w:_(s32) = COPY $vgpr0
          %h:_(s32) = COPY $vgpr1
          %area:_(s32) = G_MUL %w, %h
          %one:_(s32) = G_CONSTANT i32 1
          %result:_(s32) = G_SUB %area, %one
          $vgpr0 = COPY %result
          SI_RETURN implicit $vgpr0
    view: { stage: input, panes: [source, instructions, diagrams] }

  - id: stages
    title: Five stages to the hardware
    text: |
      The back end rewrites the function in stages. Visit each, and read the left list (before) against the right
      (after). The ribbons show what became of what.

      1. [Legalize](#stage=legalize) replaces operations that the GPU lacks. Here it has nothing to do.
      2. [Banks](#stage=banks) decides which kind of register holds each value, and fills in the `_`.
      3. [Select](#stage=select) swaps generic opcodes for real ones: `G_MUL` becomes `V_MUL_LO_U32_e64`.
      4. [Allocate](#stage=allocate) gives each virtual register a physical one.
      5. [Expand](#stage=expand) turns the copies that remain into moves.

      Click an instruction, and the **Why** pane gives the reason for it. The arrows beside **Step** replay a stage one
      rewrite at a time.

      Allocate is MIRscope's own. The other four do what LLVM 22's passes do, though a full compile also runs
      optimizations between them, as lesson 12 shows.
    source: *area
    view: { stage: select, line: 7, panes: [source, why, instructions] }

  - id: types
    title: Integer or float?
    text: |
      MIR has three kinds of type: scalars such as `s32`, pointers such as `p1`, and vectors such as `<4 x s32>`.

      This function gives the same `%x` to `G_ADD`, the integer add, and to `G_FADD`, the floating-point add.
    source: |
      name: two_adds
      body: |
        bb.0:
          liveins: $vgpr0
          %x:_(s32) = COPY $vgpr0
          %i:_(s32) = G_ADD %x, %x
          %f:_(s32) = G_FADD %x, %x
          $vgpr0 = COPY %i
          $vgpr1 = COPY %f
          SI_RETURN implicit $vgpr0, implicit $vgpr1
    view: { stage: input, panes: [source, instructions] }
    predict:
      question: What does the compiler make of that?
      choices:
        - It rejects the function, as a value cannot be both.
        - It gives both adds the very same bits.
        - It converts `%x` to a float for the second add.
      answer: 2
      explanation: |
        `s32` gives a size and nothing more. The opcode says what the bits mean, so `V_ADD_U32_e64` and `V_ADD_F32_e64`
        both read `%x` as it is. Signedness works the same way: there is a `G_SDIV` and a `G_UDIV`, but no signed type.
      reveal: { stage: select, line: 7 }

  - id: mend
    title: Mend a function
    text: |
      This function should return `3 * x - y`, but it breaks two of MIR's rules. The editor reports them one at a time.
      Mend both.

      Your code is checked as you type: MIRscope compiles it, and runs it on test inputs.
    source: |
      name: three_x_minus_y
      body: |
        bb.0:
          liveins: $vgpr0, $vgpr1
          %x:_(s32) = COPY $vgpr0
          %y:_(s32) = COPY $vgpr1
          %t:_(s32) = G_MUL %x, 3
          %t:_(s32) = G_SUB %t, %y
          $vgpr0 = COPY %t
          SI_RETURN implicit $vgpr0
    view: { stage: select, panes: [source, instructions] }
    exercise:
      sameResultsAs: solution
      hints:
        - |
          Both operands of `G_MUL` must be registers. Put the 3 in one first:

          ```
          %three:_(s32) = G_CONSTANT i32 3
          ```
        - A virtual register is assigned only once. Give the difference a name of its own, and return that.
      solution: |
        name: three_x_minus_y
        body: |
          bb.0:
            liveins: $vgpr0, $vgpr1
            %x:_(s32) = COPY $vgpr0
            %y:_(s32) = COPY $vgpr1
            %three:_(s32) = G_CONSTANT i32 3
            %t:_(s32) = G_MUL %x, %three
            %result:_(s32) = G_SUB %t, %y
            $vgpr0 = COPY %result
            SI_RETURN implicit $vgpr0
      explanation: With one definition for each name, a pass can go from any operand straight to the instruction that made it.

  - id: distance
    title: Write your own
    text: |
      Make this function return the distance between the unsigned numbers `a` and `b`: 4 for 3 and 7, and 4 for 7 and 3.

      `G_UMAX` and `G_UMIN` give the larger and the smaller of two unsigned operands. While your answer is wrong, the
      first goal shows an input on which it fails.
    source: |
      name: distance
      body: |
        bb.0:
          liveins: $vgpr0, $vgpr1
          %a:_(s32) = COPY $vgpr0
          %b:_(s32) = COPY $vgpr1
          %distance:_(s32) = G_SUB %a, %b
          $vgpr0 = COPY %distance
          SI_RETURN implicit $vgpr0
    view: { stage: select, line: 7, panes: [source, instructions] }
    exercise:
      sameResultsAs: solution
      checks:
        - { count: instructions, of: [V_*], atMost: 4, after: select }
      hints:
        - The starting code wraps round when `b` is the larger. Subtract the smaller from the larger.
      solution: |
        name: distance
        body: |
          bb.0:
            liveins: $vgpr0, $vgpr1
            %a:_(s32) = COPY $vgpr0
            %b:_(s32) = COPY $vgpr1
            %high:_(s32) = G_UMAX %a, %b
            %low:_(s32) = G_UMIN %a, %b
            %distance:_(s32) = G_SUB %high, %low
            $vgpr0 = COPY %distance
            SI_RETURN implicit $vgpr0
      explanation: You needed no branch. Lesson 10 shows why that matters on a GPU.

mirscopeLesson: 2
id: selection
title: Selection and addressing modes
summary: Several generic instructions can become one real one, if this generation of GPU has it.
minutes: 20
steps:
  - id: folding
    title: Two become one
    text: |
      **Instruction selection** replaces each generic instruction with real ones. It works from the bottom up, and looks
      at where each operand came from. If a single instruction can do the work of several, it **folds** them.

      Here the add finds that one operand is a shift, and gfx900 has an instruction for `(x << n) + y`. Two ribbons meet
      at `V_LSHL_ADD_U32_e64`. The shift is left with no user, and is deleted.

      Click that instruction. The **Why** pane also has the rules that were passed over, under **Why not the other rules?**

      Then [compare with gfx803](#compare=gfx803), a generation older, which needs two instructions.
    source: |
      name: shift_and_add
      body: |
        bb.0:
          liveins: $vgpr0, $vgpr1
          %x:_(s32) = COPY $vgpr0
          %y:_(s32) = COPY $vgpr1
          %two:_(s32) = G_CONSTANT i32 2
          %shifted:_(s32) = G_SHL %x, %two
          %sum:_(s32) = G_ADD %shifted, %y
          $vgpr0 = COPY %sum
          SI_RETURN implicit $vgpr0
    view: { stage: select, line: 9, panes: [why, instructions] }

  - id: times-nine
    title: Give it a shape that it knows
    text: |
      The selector matches shapes, and does no algebra. It takes `x * 9` at its word, and picks the 32-bit multiply,
      which is one of the slower vector instructions.

      Compute the same value with a single vector instruction that is not a multiply.
    source: |
      name: times_nine
      body: |
        bb.0:
          liveins: $vgpr0
          %x:_(s32) = COPY $vgpr0
          %nine:_(s32) = G_CONSTANT i32 9
          %y:_(s32) = G_MUL %x, %nine
          $vgpr0 = COPY %y
          SI_RETURN implicit $vgpr0
    view: { stage: select, line: 7, panes: [source, instructions] }
    exercise:
      checks:
        - { count: instructions, of: [V_MUL*, V_MAD*], atMost: 0, after: select }
        - { count: instructions, of: [V_*], atMost: 1, after: select }
      hints:
        - 9 is 8 + 1. What did the previous step fold?
      solution: |
        name: times_nine
        body: |
          bb.0:
            liveins: $vgpr0
            %x:_(s32) = COPY $vgpr0
            %three:_(s32) = G_CONSTANT i32 3
            %eightfold:_(s32) = G_SHL %x, %three
            %y:_(s32) = G_ADD %eightfold, %x
            $vgpr0 = COPY %y
            SI_RETURN implicit $vgpr0
      explanation: The generic code grew, and the real code got cheaper. Only the real code counts.

  - id: scalar-offsets
    title: One load, three generations
    text: |
      The commonest fold is an address. `G_PTR_ADD` adds bytes to a pointer, and a load has an **offset field** that can
      do that add for nothing, if the number fits.

      `p4` is a pointer to constant memory. The part after `::` describes the access, and its `from` tells LLVM that the
      address is uniform, so the load is a scalar one. Watch the offset of 1024 bytes:

      - [tahiti](#cpu=tahiti) counts in 4-byte **dwords**, in a field of 8 bits. 256 is one too many, so the offset goes
        in an SGPR.
      - [hawaii](#cpu=hawaii) has a longer encoding, `_IMM_ci`, that holds the 256.
      - [gfx900](#cpu=gfx900) counts in bytes, and has room for 1024.

      Go back to tahiti, and change the offset to 1020.
    source: |
      name: read_table
      body: |
        bb.0:
          liveins: $sgpr0_sgpr1
          %table:_(p4) = COPY $sgpr0_sgpr1
          %offset:_(s64) = G_CONSTANT i64 1024
          %at:_(p4) = G_PTR_ADD %table, %offset
          %entry:_(s32) = G_LOAD %at :: (load (s32) from `ptr addrspace(4) poison`, addrspace 4)
          $vgpr0 = COPY %entry
          SI_RETURN implicit $vgpr0
    view: { cpu: tahiti, stage: select, panes: [source, instructions] }

  - id: newer
    title: Is newer always roomier?
    text: |
      Now each lane has a pointer of its own, a `p1` into global memory, so this is a vector load. On gfx900 the offset
      of 3000 folds into it.

      The offset field is signed. It has 13 bits on gfx900, and 12 on the newer gfx1030.
    source: |
      name: read_field
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1
          %record:_(p1) = COPY $vgpr0_vgpr1
          %offset:_(s64) = G_CONSTANT i64 3000
          %at:_(p1) = G_PTR_ADD %record, %offset
          %field:_(s32) = G_LOAD %at :: (load (s32), addrspace 1)
          $vgpr0 = COPY %field
          SI_RETURN implicit $vgpr0
    view: { stage: select, line: 8, panes: [source, instructions] }
    predict:
      question: What will gfx1030 do?
      choices:
        - Fold it too, as 3000 is less than 4096.
        - Add the offset first, with one more instruction.
        - Add the offset first, with an add and an add-with-carry.
      answer: 3
      explanation: |
        Twelve signed bits reach from -2048 to 2047. The load's offset is left at 0, and the address is computed
        beforehand. A pointer has 64 bits, so that takes `V_ADD_CO_U32_e64` and `V_ADDC_U32_e64`, and copies to feed
        them.
      reveal: { compare: gfx1030 }

  - id: rebase
    title: Pay for one add, not three
    text: |
      This function reads three fields that lie far into a record. On gfx1030 none of the offsets fits, so each load has
      its own 64-bit add.

      Read the same three fields with only one such add.
    source: |
      name: three_fields
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1
          %record:_(p1) = COPY $vgpr0_vgpr1
          %i:_(s64) = G_CONSTANT i64 3000
          %j:_(s64) = G_CONSTANT i64 5000
          %k:_(s64) = G_CONSTANT i64 7000
          %p:_(p1) = G_PTR_ADD %record, %i
          %q:_(p1) = G_PTR_ADD %record, %j
          %r:_(p1) = G_PTR_ADD %record, %k
          %a:_(s32) = G_LOAD %p :: (load (s32), addrspace 1)
          %b:_(s32) = G_LOAD %q :: (load (s32), addrspace 1)
          %c:_(s32) = G_LOAD %r :: (load (s32), addrspace 1)
          $vgpr0 = COPY %a
          $vgpr1 = COPY %b
          $vgpr2 = COPY %c
          SI_RETURN implicit $vgpr0, implicit $vgpr1, implicit $vgpr2
    view: { cpu: gfx1030, stage: select, panes: [source, instructions] }
    exercise:
      checks:
        - {
            count: instructions,
            of: [V_ADDC*],
            atMost: 1,
            after: select,
            goal: At most one 64-bit add after Select on gfx1030,
          }
      hints:
        - Compute one of the three pointers from `%record`, and the other two from that one.
        - Offsets may be negative. From which field are both of the others within 2047 bytes?
      solution: |
        name: three_fields
        body: |
          bb.0:
            liveins: $vgpr0_vgpr1
            %record:_(p1) = COPY $vgpr0_vgpr1
            %i:_(s64) = G_CONSTANT i64 -2000
            %j:_(s64) = G_CONSTANT i64 5000
            %k:_(s64) = G_CONSTANT i64 2000
            %q:_(p1) = G_PTR_ADD %record, %j
            %p:_(p1) = G_PTR_ADD %q, %i
            %r:_(p1) = G_PTR_ADD %q, %k
            %a:_(s32) = G_LOAD %p :: (load (s32), addrspace 1)
            %b:_(s32) = G_LOAD %q :: (load (s32), addrspace 1)
            %c:_(s32) = G_LOAD %r :: (load (s32), addrspace 1)
            $vgpr0 = COPY %a
            $vgpr1 = COPY %b
            $vgpr2 = COPY %c
            SI_RETURN implicit $vgpr0, implicit $vgpr1, implicit $vgpr2
      explanation: A base in the middle uses both halves of the signed range.

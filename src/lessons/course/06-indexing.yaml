mirscopeLesson: 2
id: indexing
title: Indirect indexing
summary: What happens to a[i] when the array lives in registers.
minutes: 15
steps:
  - id: uniform-index
    title: An array in registers
    text: |
      Memory is slow, so small arrays are kept in registers. A `<16 x s32>` on the `vgpr` bank takes 16 VGPRs in a row,
      and gives every lane an array of its own.

      `G_EXTRACT_VECTOR_ELT` is `row[i]`. But an instruction names its registers in its encoding, and `i` is not known
      until the program runs. The hardware's answer is to add the special register `m0` to a register's *number*.

      - [On gfx1030](#cpu=gfx1030&stage=select), the index is copied to `m0`, and `V_MOVRELS_B32_e32` reads that many
        registers past its operand.
      - [On gfx900](#cpu=gfx900&stage=expand), `S_SET_GPR_IDX_ON` switches on an indexing mode, a move does the reading,
        and `S_SET_GPR_IDX_OFF` switches it off. Until Expand the three travel as one **pseudo-instruction**, so that
        nothing can come between them.
    source: |
      name: pick
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1, $sgpr0
          %p:_(p1) = COPY $vgpr0_vgpr1
          %i:_(s32) = COPY $sgpr0
          %row:_(<16 x s32>) = G_LOAD %p :: (load (<16 x s32>), addrspace 1)
          %x:_(s32) = G_EXTRACT_VECTOR_ELT %row, %i
          $vgpr0 = COPY %x
          SI_RETURN implicit $vgpr0
    view: { cpu: gfx1030, stage: select, line: 8, panes: [instructions] }

  - id: divergent-index
    title: Each lane has its own index
    text: |
      There is only one `m0` for the whole wave. That was enough while `i` was uniform.

      Here the array has four elements, and the index arrives in a VGPR.
    source: |
      name: pick_per_lane
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1_vgpr2_vgpr3, $vgpr4
          %row:_(<4 x s32>) = COPY $vgpr0_vgpr1_vgpr2_vgpr3
          %i:_(s32) = COPY $vgpr4
          %x:_(s32) = G_EXTRACT_VECTOR_ELT %row, %i
          $vgpr0 = COPY %x
          SI_RETURN implicit $vgpr0
    view: { cpu: gfx1030, stage: input, panes: [source, instructions] }
    predict:
      question: How will the compiler get each lane its element?
      choices:
        - Put the first lane's index in `m0`.
        - Store the array to memory, and load one element back.
        - It cannot, and reports an error.
        - Test the index against each position in turn.
      answer: 4
      explanation: |
        Every lane starts with element 0, and takes element *n* if its index equals *n*. That needs no `m0` and no
        branch, but it takes a compare and a select for every element after the first.
      reveal: { stage: banks }

  - id: free-offset
    title: An offset for nothing
    text: |
      `G_INSERT_VECTOR_ELT` is `row[i] = x`. This function writes element `i + 2`, where `i` is uniform, but it works
      that out as `i - (-2)`, and pays an `S_SUB_I32` for it.

      The hardware adds `m0` to a register's number. If the instruction named the array's third register in place of its
      first, the 2 would come for free. Rewrite the index so that the selector sees this.

      `S_ENDPGM` ends the program. Here, and in later lessons, the registers that it lists are the results.
    source: |
      name: put
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1, $vgpr2, $sgpr0
          %p:_(p1) = COPY $vgpr0_vgpr1
          %x:_(s32) = COPY $vgpr2
          %i:_(s32) = COPY $sgpr0
          %k:_(s32) = G_CONSTANT i32 -2
          %j:_(s32) = G_SUB %i, %k
          %row:_(<16 x s32>) = G_LOAD %p :: (load (<16 x s32>), addrspace 1)
          %new:_(<16 x s32>) = G_INSERT_VECTOR_ELT %row, %x, %j
          S_ENDPGM 0, implicit %new
    view: { cpu: gfx1030, stage: select, line: 11, panes: [source, instructions] }
    exercise:
      checks:
        - {
            count: instructions,
            of: [S_*],
            except: [S_ENDPGM],
            atMost: 0,
            after: select,
            goal: No scalar arithmetic after Select on gfx1030,
          }
        - { count: instructions, of: [V_INDIRECT*], atLeast: 1, after: select, goal: At least one indirect write }
      hints:
        - The selector looks for an index that is a `G_ADD` of a register and a constant, with the constant second.
      solution: |
        name: put
        body: |
          bb.0:
            liveins: $vgpr0_vgpr1, $vgpr2, $sgpr0
            %p:_(p1) = COPY $vgpr0_vgpr1
            %x:_(s32) = COPY $vgpr2
            %i:_(s32) = COPY $sgpr0
            %k:_(s32) = G_CONSTANT i32 2
            %j:_(s32) = G_ADD %i, %k
            %row:_(<16 x s32>) = G_LOAD %p :: (load (<16 x s32>), addrspace 1)
            %new:_(<16 x s32>) = G_INSERT_VECTOR_ELT %row, %x, %j
            S_ENDPGM 0, implicit %new
      explanation: |
        It is an addressing mode, with registers for memory. [After Expand](#stage=expand), `V_MOVRELD_B32_e32` names
        the array's third register, and `m0` holds plain `i`.

  - id: lookup
    title: Let memory do the indexing
    text: |
      This function loads a table of 16 entries, and each lane then picks one. That takes 15 compares, 15 selects and 17
      VGPRs.

      But a vector load takes a different address from each lane anyway. Have each lane load only the entry that it wants.
      `G_PTR_ADD` takes an `s64` count of bytes, and `G_ZEXT` widens an `s32` to that.
    source: |
      name: look_up
      body: |
        bb.0:
          liveins: $sgpr0_sgpr1, $vgpr0
          %table:_(p4) = COPY $sgpr0_sgpr1
          %key:_(s32) = COPY $vgpr0
          %mask:_(s32) = G_CONSTANT i32 15
          %i:_(s32) = G_AND %key, %mask
          %all:_(<16 x s32>) = G_LOAD %table :: (load (<16 x s32>) from `ptr addrspace(4) poison`, addrspace 4)
          %x:_(s32) = G_EXTRACT_VECTOR_ELT %all, %i
          $vgpr0 = COPY %x
          SI_RETURN implicit $vgpr0
    view: { cpu: gfx1030, stage: select, line: 10, panes: [source, instructions] }
    exercise:
      checks:
        - { count: instructions, of: [V_CNDMASK*], atMost: 0, after: select }
        - { count: vgprs, atMost: 6, after: allocate }
      hints:
        - An entry has 4 bytes, so entry `i` is at `table + (i << 2)`.
        - |
          With the count of bytes in `%bytes`, finish like this:

          ```
          %wide:_(s64) = G_ZEXT %bytes
          %at:_(p4) = G_PTR_ADD %table, %wide
          %x:_(s32) = G_LOAD %at :: (load (s32), addrspace 4)
          ```
      solution: |
        name: look_up
        body: |
          bb.0:
            liveins: $sgpr0_sgpr1, $vgpr0
            %table:_(p4) = COPY $sgpr0_sgpr1
            %key:_(s32) = COPY $vgpr0
            %mask:_(s32) = G_CONSTANT i32 15
            %i:_(s32) = G_AND %key, %mask
            %two:_(s32) = G_CONSTANT i32 2
            %bytes:_(s32) = G_SHL %i, %two
            %wide:_(s64) = G_ZEXT %bytes
            %at:_(p4) = G_PTR_ADD %table, %wide
            %x:_(s32) = G_LOAD %at :: (load (s32), addrspace 4)
            $vgpr0 = COPY %x
            SI_RETURN implicit $vgpr0
      explanation: |
        `GLOBAL_LOAD_DWORD_SADDR` takes a uniform base and a 32-bit offset for each lane, so even the pointer add folds
        away.

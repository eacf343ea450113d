mirscopeLesson: 2
id: banks
title: Banks and repair copies
summary: Each value gets a kind of register, and a copy appears wherever that is the wrong kind.
minutes: 15
steps:
  - id: repair
    title: On the wrong side
    text: |
      The **Banks** stage gives each value a **register bank**: `sgpr` or `vgpr`. It does not choose the register yet,
      only the kind.

      `G_FMA` computes `a * x + b` in floating point. As `x` is divergent, it runs on the vector unit, and this stage
      wants all its operands in VGPRs. But `a` and `b` arrive in SGPRs. So each gets a **repair copy**, which spreads
      the one value to all 64 lanes. Click a new `COPY` to read why it is there.

      A repair copy can cost a move and a VGPR. A full compile later folds many of them away, since a `V_` instruction
      on this GPU may read one SGPR directly.

      There is no such copy in the other direction: 64 different values do not fit in one SGPR.
    source: |
      name: scale_and_shift
      body: |
        bb.0:
          liveins: $sgpr0, $sgpr1, $vgpr0
          %a:_(s32) = COPY $sgpr0
          %b:_(s32) = COPY $sgpr1
          %x:_(s32) = COPY $vgpr0
          %y:_(s32) = G_FMA %a, %x, %b
          $vgpr0 = COPY %y
          SI_RETURN implicit $vgpr0
    view: { stage: banks, panes: [source, why, instructions] }

  - id: uniform-float
    title: Uniform, and yet…
    text: |
      Every value in this function is uniform. It multiplies two floats, and then does an integer add on the bits of the
      product.

      One fact about gfx900: its scalar unit has no floating-point instructions.
    source: |
      name: all_uniform
      body: |
        bb.0:
          liveins: $sgpr0, $sgpr1
          %a:_(s32) = COPY $sgpr0
          %b:_(s32) = COPY $sgpr1
          %product:_(s32) = G_FMUL %a, %b
          %sum:_(s32) = G_ADD %product, %b
          $vgpr0 = COPY %sum
          SI_RETURN implicit $vgpr0
    view: { stage: input, panes: [source, instructions] }
    predict:
      question: Which banks will `%product` and `%sum` get?
      choices:
        - Both `sgpr`, as both are uniform
        - '`vgpr` for the product, and `sgpr` for the sum'
        - Both `vgpr`
      answer: 3
      explanation: |
        Only the vector unit can multiply floats, so the product is in a VGPR. LLVM's classic bank selector goes by the
        banks of the operands, so the add follows it there. That makes three repair copies.

        [On gfx1200](#cpu=gfx1200) the scalar unit has floats, and the repairs vanish. LLVM also has a newer selector
        that goes by uniformity. [Try it on gfx900](#cpu=gfx900&banks=uniformity): it reads the product back from one
        lane, and adds on the scalar unit.
      reveal: { stage: banks }

  - id: booleans
    title: A third bank, for booleans
    text: |
      A divergent comparison has 64 answers, of one bit each. They are packed into a **lane mask**: a pair of SGPRs in
      which bit *n* belongs to lane *n*. Such values have a bank of their own, `vcc`.

      Compare the two `G_ICMP` instructions. The uniform one has a single answer, and stays on the `sgpr` bank. The
      divergent one, [%each](#sel=register.%25each), is a lane mask.

      [After Select](#stage=select), the first pair is `S_CMP_LT_U32` and `S_CSELECT_B32`. The second is
      `V_CMP_LT_U32_e64` and `V_CNDMASK_B32_e64`, in which each lane chooses by its own bit.
    source: |
      name: two_minimums
      body: |
        bb.0:
          liveins: $sgpr0, $sgpr1, $vgpr0
          %a:_(s32) = COPY $sgpr0
          %b:_(s32) = COPY $sgpr1
          %x:_(s32) = COPY $vgpr0
          %all:_(s1) = G_ICMP intpred(ult), %a, %b
          %cap:_(s32) = G_SELECT %all, %a, %b
          %each:_(s1) = G_ICMP intpred(ult), %x, %cap
          %y:_(s32) = G_SELECT %each, %x, %cap
          $vgpr0 = COPY %y
          SI_RETURN implicit $vgpr0
    view: { stage: banks, line: 10, panes: [instructions] }

  - id: copy-once
    title: Repair it once
    text: |
      The selector repairs each use by itself, so `%k` is copied three times here.

      You can give a value a bank yourself, by writing it in place of the `_`. Get by with one copy from an SGPR to a
      VGPR. A copy that you write counts too.
    source: |
      name: mix
      body: |
        bb.0:
          liveins: $sgpr0, $vgpr0
          %k:_(s32) = COPY $sgpr0
          %x:_(s32) = COPY $vgpr0
          %t:_(s32) = G_XOR %x, %k
          %u:_(s32) = G_MUL %t, %k
          %y:_(s32) = G_SUB %u, %k
          $vgpr0 = COPY %y
          SI_RETURN implicit $vgpr0
    view: { stage: banks, panes: [source, instructions, diagrams] }
    exercise:
      checks:
        - { count: repairCopies, atMost: 1, after: banks }
      hints:
        - |
          Make one copy on the `vgpr` bank, and use it three times:

          ```
          %kv:vgpr(s32) = COPY %k
          ```
      solution: |
        name: mix
        body: |
          bb.0:
            liveins: $sgpr0, $vgpr0
            %k:_(s32) = COPY $sgpr0
            %x:_(s32) = COPY $vgpr0
            %kv:vgpr(s32) = COPY %k
            %t:_(s32) = G_XOR %x, %kv
            %u:_(s32) = G_MUL %t, %kv
            %y:_(s32) = G_SUB %u, %kv
            $vgpr0 = COPY %y
            SI_RETURN implicit $vgpr0
      explanation: It is a trade. There are fewer copies, but this one holds its VGPR from the first use to the last.

  - id: no-repair
    title: No repair at all
    text: |
      This function scrambles a uniform seed: it rotates it right by 8 bits, and multiplies. Only the vector unit can
      rotate, so the rest of the work is dragged there too.

      Compute the same `%hash` with no repair copy. The scalar unit has `G_SHL`, `G_LSHR` and `G_OR`.
    source: |
      name: scramble
      body: |
        bb.0:
          liveins: $sgpr0, $sgpr1
          %seed:_(s32) = COPY $sgpr0
          %key:_(s32) = COPY $sgpr1
          %eight:_(s32) = G_CONSTANT i32 8
          %turned:_(s32) = G_ROTR %seed, %eight
          %hash:_(s32) = G_MUL %turned, %key
          $vgpr0 = COPY %hash
          SI_RETURN implicit $vgpr0
    view: { stage: banks, panes: [source, instructions] }
    exercise:
      checks:
        - { count: repairCopies, atMost: 0, after: banks }
        - { register: '%hash', is: sgpr, after: banks }
      hints:
        - A rotation is a shift in which the bits that fall off one end come back at the other.
        - '`(seed >> 8) | (seed << 24)`'
      solution: |
        name: scramble
        body: |
          bb.0:
            liveins: $sgpr0, $sgpr1
            %seed:_(s32) = COPY $sgpr0
            %key:_(s32) = COPY $sgpr1
            %eight:_(s32) = G_CONSTANT i32 8
            %rest:_(s32) = G_CONSTANT i32 24
            %low:_(s32) = G_LSHR %seed, %eight
            %high:_(s32) = G_SHL %seed, %rest
            %turned:_(s32) = G_OR %low, %high
            %hash:_(s32) = G_MUL %turned, %key
            $vgpr0 = COPY %hash
            SI_RETURN implicit $vgpr0
      explanation: One instruction became three, and all of them are scalar. No VGPR is touched until the result is returned.

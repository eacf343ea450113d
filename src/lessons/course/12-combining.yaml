mirscopeLesson: 2
id: combining
title: Combining and folding
summary: The optimizations between the stages, what they find, and what they miss.
minutes: 20
steps:
  - id: combine
    title: Switch the optimizer on
    text: |
      In the first two labs you improved the code by hand. Now **Optimize** is ticked, which adds stages between the ones
      that you know. Up to three of them are called **Combine**: each looks for small patterns, and replaces them with something
      cheaper, until it finds no more.

      This function divides by 10. The first Combine multiplies by 2³⁵ / 10 instead, rounded up. `G_UMULH` keeps the upper
      32 bits of the product, and a shift drops 3 more. The list prints the factor as a signed number, -858993459.

      [After Select](#stage=select) that is 2 vector instructions. [Without Optimize](#opt=0&stage=select) it is 17.
    source: |
      name: tenth
      body: |
        bb.0:
          liveins: $vgpr0
          %x:_(s32) = COPY $vgpr0
          %ten:_(s32) = G_CONSTANT i32 10
          %y:_(s32) = G_UDIV %x, %ten
          $vgpr0 = COPY %y
          SI_RETURN implicit $vgpr0
    view: { optimize: on, stage: combine, line: 7, panes: [source, instructions] }

  - id: order
    title: Two rules want the same code
    text: |
      This is the function of lesson 3, which adds `x / 16` and `x % 16`. Three of Combine's rules could apply:

      - A division by a power of two becomes a shift.
      - A remainder by a power of two becomes a mask.
      - A division and a remainder of the same operands share one `G_UDIVREM`.
    source: |
      name: digit_sum
      body: |
        bb.0:
          liveins: $vgpr0
          %x:_(s32) = COPY $vgpr0
          %base:_(s32) = G_CONSTANT i32 16
          %high:_(s32) = G_UDIV %x, %base
          %low:_(s32) = G_UREM %x, %base
          %sum:_(s32) = G_ADD %high, %low
          $vgpr0 = COPY %sum
          SI_RETURN implicit $vgpr0
    view: { optimize: on, stage: input, panes: [source, instructions] }
    predict:
      question: How does Combine choose between them?
      choices:
        - It tries each, and keeps the cheapest result.
        - It takes the first that fits, and never goes back.
        - It leaves the code alone, as the rules disagree.
      answer: 2
      explanation: |
        The third rule comes first in LLVM's list, and no rule knows what to do with a `G_UDIVREM` by 16. So
        [the long division](#stage=legalize) is back, and your version in lesson 3 was better.

        A combiner is greedy, and the order of its rules matters. C programs are spared this case, because the optimizer
        of LLVM IR has made the shift and the mask long before.
      reveal: { stage: combine, line: 7 }

  - id: clamp
    title: Say it so that it is heard
    text: |
      This function clamps `x` to the range from -8 to 7. The GPU can do that in one instruction, `V_MED3_I32`, which
      gives the middle one of three numbers.

      The Combine after Banks makes it out of a `G_SMAX` and a `G_SMIN` with constants. But here the first Combine finds
      only the maximum. Help it.
    source: |
      name: clamp
      body: |
        bb.0:
          liveins: $vgpr0
          %x:_(s32) = COPY $vgpr0
          %low:_(s32) = G_CONSTANT i32 -8
          %high:_(s32) = G_CONSTANT i32 7
          %under:_(s1) = G_ICMP intpred(slt), %x, %low
          %t:_(s32) = G_SELECT %under, %low, %x
          %over:_(s1) = G_ICMP intpred(sgt), %x, %high
          %y:_(s32) = G_SELECT %over, %high, %t
          $vgpr0 = COPY %y
          SI_RETURN implicit $vgpr0
    view: { optimize: on, stage: combine, line: 9, panes: [source, instructions] }
    exercise:
      checks:
        - { count: instructions, of: [V_*], atMost: 1, after: select }
      hints:
        - A select is a minimum only if it chooses between the very two values that were compared.
        - The second comparison can test `%t` in place of `%x`.
      solution: |
        name: clamp
        body: |
          bb.0:
            liveins: $vgpr0
            %x:_(s32) = COPY $vgpr0
            %low:_(s32) = G_CONSTANT i32 -8
            %high:_(s32) = G_CONSTANT i32 7
            %under:_(s1) = G_ICMP intpred(slt), %x, %low
            %t:_(s32) = G_SELECT %under, %low, %x
            %over:_(s1) = G_ICMP intpred(sgt), %t, %high
            %y:_(s32) = G_SELECT %over, %high, %t
            $vgpr0 = COPY %y
            SI_RETURN implicit $vgpr0
      explanation: |
        One rewrite opens the way for the next: selects become a maximum and a minimum, and those become
        [a median](#stage=select). Code that means the same can miss a pattern by one operand.

  - id: bus
    title: Folding the repairs away
    text: |
      This is `a * x + b` from lesson 4, with its two repair copies. After Select comes **Fold**, MIRscope's own version
      of what LLVM does there. It lets an instruction read an SGPR or a constant directly, and then deletes the copy.

      Scalar values reach the vector unit over the **constant bus**. On gfx900 that carries one value for each instruction.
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
    view: { optimize: on, stage: select, line: 8, panes: [instructions] }
    predict:
      question: How many of the two repair copies are left after Fold?
      choices: [None, One, Both]
      answer: 2
      explanation: |
        `%a` takes the bus, so `%b` must still come by way of a VGPR. From gfx10 on the bus carries two values, and
        [on gfx1030](#cpu=gfx1030) both copies go.
      reveal: { stage: fold }

  - id: inline
    title: Constants that cost nothing
    text: |
      The whole numbers from -16 to 64 are **inline constants**: an operand can name them as it would a register, with no
      need of the bus. Others are **literals**, and on gfx900 the long `_e64` instructions have no room for one.

      This function is `x < 65 ? x * 65 : 0`, unsigned. Fold has put the 0 in its place, but the 65 needs an `S_MOV_B32`.
      Do without it.
    source: |
      name: small_multiple
      body: |
        bb.0:
          liveins: $vgpr0
          %x:_(s32) = COPY $vgpr0
          %k:_(s32) = G_CONSTANT i32 65
          %zero:_(s32) = G_CONSTANT i32 0
          %small:_(s1) = G_ICMP intpred(ult), %x, %k
          %product:_(s32) = G_MUL %x, %k
          %y:_(s32) = G_SELECT %small, %product, %zero
          $vgpr0 = COPY %y
          SI_RETURN implicit $vgpr0
    view: { optimize: on, stage: fold, line: 6, panes: [source, instructions] }
    exercise:
      checks:
        - { count: instructions, of: [S_MOV*, V_MOV*], atMost: 0, after: fold, goal: No move of a constant after Fold }
        - {
            count: instructions,
            except: [COPY, SI_RETURN],
            atMost: 3,
            after: fold,
            goal: At most 3 instructions besides the copies and the return,
          }
      hints:
        - '`x < 65` is `x <= 64`, and that predicate is `ule`.'
        - 65 is 64 + 1. Lesson 5 multiplied by 9 in one instruction.
      solution: |
        name: small_multiple
        body: |
          bb.0:
            liveins: $vgpr0
            %x:_(s32) = COPY $vgpr0
            %k:_(s32) = G_CONSTANT i32 64
            %six:_(s32) = G_CONSTANT i32 6
            %zero:_(s32) = G_CONSTANT i32 0
            %small:_(s1) = G_ICMP intpred(ule), %x, %k
            %shifted:_(s32) = G_SHL %x, %six
            %product:_(s32) = G_ADD %shifted, %x
            %y:_(s32) = G_SELECT %small, %product, %zero
            $vgpr0 = COPY %y
            SI_RETURN implicit $vgpr0
      explanation: All three constants now sit inside their instructions, and take no register.

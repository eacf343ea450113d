mirscopeLesson: 2
id: legalization
title: Legalization
summary: Rewriting what the hardware cannot do, from a 64-bit add to a 16-bit image load.
minutes: 20
steps:
  - id: narrow
    title: Too wide for the hardware
    text: |
      Generic MIR can add numbers of any width. The GPU cannot. The **legalizer** rewrites each instruction until all
      that are left are **legal**: the later stages can handle that opcode with those types.

      This GPU's lanes add 32 bits at a time, so the 64-bit `G_ADD` is **narrowed**:

      - `G_UNMERGE_VALUES` splits each operand into halves.
      - `G_UADDO` adds the low halves and gives a carry.
      - `G_UADDE` adds the high halves and the carry.
      - `G_MERGE_VALUES` joins the result.

      Splitting and joining usually cost nothing in the end, since the halves are separate registers anyway.

      Try `G_MUL` in place of `G_ADD`, and compare the price.
    source: |
      name: add_64
      body: |
        bb.0:
          liveins: $vgpr0_vgpr1, $vgpr2_vgpr3
          %a:_(s64) = COPY $vgpr0_vgpr1
          %b:_(s64) = COPY $vgpr2_vgpr3
          %c:_(s64) = G_ADD %a, %b
          $vgpr0_vgpr1 = COPY %c
          SI_RETURN implicit $vgpr0_vgpr1
    view: { stage: legalize, panes: [source, instructions] }

  - id: widen
    title: Too narrow
    text: |
      What is legal depends on the GPU. We have switched to **tahiti**, from 2012, which has no 16-bit arithmetic.

      This function cuts two values down to 16 bits (`G_TRUNC`), adds them, and fills the result's upper half with zeros
      (`G_ZEXT`). The legalizer must **widen** the add to 32 bits, where the upper halves of `%x` and `%y` hold rubbish.
    source: |
      name: add_16
      body: |
        bb.0:
          liveins: $vgpr0, $vgpr1
          %x:_(s32) = COPY $vgpr0
          %y:_(s32) = COPY $vgpr1
          %a:_(s16) = G_TRUNC %x
          %b:_(s16) = G_TRUNC %y
          %sum:_(s16) = G_ADD %a, %b
          %result:_(s32) = G_ZEXT %sum
          $vgpr0 = COPY %result
          SI_RETURN implicit $vgpr0
    view: { cpu: tahiti, stage: input, panes: [source, instructions] }
    predict:
      question: How many `G_AND` instructions will it use to clear upper halves?
      choices:
        - None
        - One, for the result
        - Two, one for each operand
        - Three, for the operands and the result
      answer: 2
      explanation: |
        Carries only travel upwards, so rubbish in the upper halves cannot reach the low 16 bits of a sum. The operands
        are used as they are, and only the `G_ZEXT` needs a mask.

        Now [compare with gfx900](#compare=gfx900), where the 16-bit add is legal and nothing changes.
      reveal: { stage: legalize, line: 10 }

  - id: division
    title: The price of a division
    text: |
      When the hardware has nothing like an operation, the legalizer builds it out of others. No AMD GPU divides
      integers, so each division here becomes a floating-point reciprocal, multiplies and two rounds of correction.

      The function adds `x / 16` and `x % 16`, both unsigned. Get the same result without dividing. You have `G_AND`,
      `G_SHL` (shift left) and `G_LSHR` (shift right).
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
    view: { stage: legalize, panes: [source, instructions] }
    exercise:
      checks:
        - { count: instructions, atMost: 10, after: legalize }
      hints:
        - 16 is a power of two. Which bits of `x` make up the remainder, and which the quotient?
        - Shift right by 4, and mask with 15. Each of those numbers needs its own `G_CONSTANT`.
      solution: |
        name: digit_sum
        body: |
          bb.0:
            liveins: $vgpr0
            %x:_(s32) = COPY $vgpr0
            %four:_(s32) = G_CONSTANT i32 4
            %mask:_(s32) = G_CONSTANT i32 15
            %high:_(s32) = G_LSHR %x, %four
            %low:_(s32) = G_AND %x, %mask
            %sum:_(s32) = G_ADD %high, %low
            $vgpr0 = COPY %sum
            SI_RETURN implicit $vgpr0
      explanation: |
        The legalizer's job is to make code possible, not fast. In a full compile an earlier optimization makes this
        change for you, but only when it can see that the divisor is a power of two.

  - id: image
    title: A 16-bit image load
    text: |
      This step starts from LLVM IR, so more stages come first. **Translate** is the one that turns it into generic MIR.

      The function reads one pixel of an image. The first argument of the call, 15, is the **dmask**: one bit for each
      channel that is wanted, with red 1, green 2, blue 4 and alpha 8. Each channel comes back as a `half`, a 16-bit
      float, so the result is 64 bits in all.

      The GPU is **fiji**, one of the first that could load 16-bit channels.
    source: &rgba |
      define amdgpu_ps <4 x half> @rgba(
          <8 x i32> inreg %image, i32 %x, i32 %y) {
        %pixel = call <4 x half>
          @llvm.amdgcn.image.load.2d.v4f16.i32(
            i32 15, i32 %x, i32 %y,
            <8 x i32> %image, i32 0, i32 0)
        ret <4 x half> %pixel
      }
    view: { cpu: fiji, stage: translate, panes: [source, instructions] }
    predict:
      question: |
        Fiji writes each channel to the low half of a VGPR of its own. The function must return them two to a VGPR.
        What will the legalizer do?
      choices:
        - Load a `<4 x s32>`, and then pack it.
        - Split the load into four loads of one channel each.
        - Nothing, as the types already match.
      answer: 1
      explanation: |
        The load gets the type that the hardware really writes, `<4 x s32>`. Four masks, two shifts and two ORs then
        rebuild the value that the program asked for.

        Later GPUs pack the channels themselves. [Compare with gfx900](#compare=gfx900): its load gives a `<4 x s16>`,
        in two VGPRs, and the packing is gone.
      reveal: { stage: legalize, show: '>) = G_AMDGPU_INTRIN_IMAGE', panes: [instructions] }

  - id: dmask
    title: Ask for less
    text: |
      On fiji this load ties up four VGPRs: that is the `V4` in `IMAGE_LOAD_V4_V2`. Suppose that the caller wants only
      green and alpha.

      The hardware returns just the channels in the dmask, in order and with no gaps. Make the function return green and
      then alpha, from a single load that fills two VGPRs.
    source: *rgba
    view: { cpu: fiji, stage: select, line: 3, show: IMAGE_LOAD_V, panes: [source, instructions] }
    exercise:
      sameResultsAs: solution
      checks:
        - {
            count: instructions,
            of: [IMAGE_LOAD_V2_*],
            atLeast: 1,
            after: select,
            goal: A load that fills two VGPRs on fiji,
          }
        - { count: instructions, of: [IMAGE_LOAD*], atMost: 1, after: select, goal: At most one load }
      hints:
        - The dmask is a sum, with red 1, green 2, blue 4 and alpha 8.
        - To tidy up, change each `<4 x half>` to `<2 x half>`, and `v4f16` to `v2f16`.
      solution: |
        define amdgpu_ps <2 x half> @green_alpha(
            <8 x i32> inreg %image, i32 %x, i32 %y) {
          %pixel = call <2 x half>
            @llvm.amdgcn.image.load.2d.v2f16.i32(
              i32 10, i32 %x, i32 %y,
              <8 x i32> %image, i32 0, i32 0)
          ret <2 x half> %pixel
        }
      explanation: The legalizer sizes the load by its dmask. [On gfx900](#cpu=gfx900) both channels fit in a single VGPR.

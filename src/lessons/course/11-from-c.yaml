mirscopeLesson: 2
id: from-c
title: From C to MIR
summary: A kernel's way through LLVM IR, and how its branches and loops are made fit for a wave.
minutes: 20
steps:
  - id: kernel
    title: A kernel, three times over
    text: |
      Nobody writes MIR for a living. A GPU program starts as a **kernel** in C, which every lane runs:

      ```
      kernel void scale(
          global int *data, int k) {
        data[lane_number()] *= k;
      }
      ```

      Clang turns that into the **LLVM IR** in the editor, which we have tidied. Two stages then lead to what you know:

      1. [Prepare](#stage=prepare&sel=line.1&show=%25k.load) is MIRscope's own. No function calls a kernel, so its arguments wait in memory, and
         each becomes a `load`.
      2. [Translate](#stage=translate) makes generic MIR. Most instructions just change their spelling, but
         `getelementptr`, which is C's `&data[i]`, becomes a `G_MUL` by 4 and a `G_PTR_ADD`.
    source: |
      define amdgpu_kernel void @scale(
          ptr addrspace(1) %data, i32 %k) {
        %i = call i32 @llvm.amdgcn.workitem.id.x()
        %wide = zext i32 %i to i64
        %at = getelementptr i32,
          ptr addrspace(1) %data, i64 %wide
        %old = load i32, ptr addrspace(1) %at
        %new = mul i32 %old, %k
        store i32 %new, ptr addrspace(1) %at
        ret void
      }
    view: { optimize: on, stage: translate, line: 5, panes: [source, instructions] }

  - id: which-branch
    title: Which branch needs the mask?
    text: |
      In IR, an `if` is just a `br` to one of two blocks. This kernel has two, with `i` as the lane's number:

      ```
      if (k < 64)
        if (i >= k)
          data[i] = 0;
      ```

      Where lanes may disagree, Prepare adds a call to `llvm.amdgcn.if`, which later becomes the `SI_IF` of lesson 10.
    source: |
      define amdgpu_kernel void @clear(
          ptr addrspace(1) %data, i32 %k) {
      entry:
        %i = call i32 @llvm.amdgcn.workitem.id.x()
        %any = icmp ult i32 %k, 64
        br i1 %any, label %test, label %done
      test:
        %past = icmp uge i32 %i, %k
        br i1 %past, label %write, label %done
      write:
        %at = getelementptr i32,
          ptr addrspace(1) %data, i32 %i
        store i32 0, ptr addrspace(1) %at
        br label %done
      done:
        ret void
      }
    view: { optimize: on, stage: input, panes: [source, instructions] }
    predict:
      question: Which of the two gets that call?
      choices:
        - Only `k < 64`
        - Only `i >= k`
        - Both, as any branch can split a wave
      answer: 2
      explanation: |
        A kernel's arguments are uniform, so on `k < 64` the whole wave jumps or none of it does. The lane's number is
        divergent, so the graph draws the second branch dashed.

        Its lanes must meet again at a place of their own, to be switched back on. Prepare has made one: the new block
        `Flow`, with its `llvm.amdgcn.end.cf`. Code in which every divergent branch has such a join is **structured**.
      reveal: { stage: prepare, panel: graph, line: 9, panes: [instructions, diagrams] }

  - id: one-if
    title: Two tests, one mask
    text: |
      This is `if (x >= low && x < high) *p = x`. C's `&&` skips its second test when the first fails, so there are two
      divergent branches, and each must save, change and restore EXEC.

      A store cannot become a select, so one branch has to stay. Get rid of the other.
    source: |
      define void @keep(ptr addrspace(1) %p,
          i32 %x, i32 %low, i32 %high) {
      entry:
        %above = icmp sge i32 %x, %low
        br i1 %above, label %test, label %done
      test:
        %below = icmp slt i32 %x, %high
        br i1 %below, label %write, label %done
      write:
        store i32 %x, ptr addrspace(1) %p
        br label %done
      done:
        ret void
      }
    view: { optimize: on, stage: prepare, panel: graph, panes: [source, diagrams] }
    exercise:
      checks:
        - { count: instructions, of: [SI_IF], atMost: 1, after: select, goal: At most one divergent branch }
      hints:
        - A comparison does no harm in a lane that has no need of it. Make both in the first block.
        - '`%both = and i1 %above, %below`'
      solution: |
        define void @keep(ptr addrspace(1) %p,
            i32 %x, i32 %low, i32 %high) {
        entry:
          %above = icmp sge i32 %x, %low
          %below = icmp slt i32 %x, %high
          %both = and i1 %above, %below
          br i1 %both, label %write, label %done
        write:
          store i32 %x, ptr addrspace(1) %p
          br label %done
        done:
          ret void
        }
      explanation: |
        The `and` of two lane masks is one scalar instruction, [S_AND_B64](#stage=select&show=S_AND_B64&fold=why,diagrams). Clang's
        optimizer makes this change itself when the second test is cheap and safe.

  - id: escape
    title: A loop that lanes leave one by one
    text: |
      This graph is of clang's real output for a kernel that tests points of the Mandelbrot set. Its loop has two ways
      out, and each lane leaves on a trip of its own:

      ```
      while (step < 100 && !escaped(z))
      ```

      A wave cannot leave until its last lane is done. So Prepare leads both ways through one new block, `Latch`.
      [There](#fold=source,why,diagrams&show=llvm.amdgcn.if.break), `llvm.amdgcn.if.break` adds the lanes that have
      finished to a mask, and `llvm.amdgcn.loop` switches them off. The wave goes round again while any lane is still on.

      Instructions remember their line of C. [See what the loop’s test became](#stage=select&sel=source.10.escape.cl&fold=why,diagrams),
      and then click another line.
    example: escape
    view: { stage: prepare, panel: graph, panes: [diagrams] }

  - id: together
    title: Leave together
    text: |
      ```
      for (i = x; ; i++) {
        h = h * 31 ^ i;
        if (i == x + extra) break;
      }
      ```

      `extra` is uniform, as `inreg` puts `%n` in an SGPR, so all lanes make the same number of trips. But the test
      compares two divergent values, and the loop gets a mask of finished lanes that it does not need.

      Rewrite it so that the compiler can see that.
    source: |
      define i32 @hash(i32 %x, i32 inreg %n) {
      entry:
        %extra = and i32 %n, 15
        %last = add i32 %x, %extra
        br label %loop
      loop:
        %i = phi i32 [%x, %entry], [%next, %loop]
        %h = phi i32 [1, %entry], [%mixed, %loop]
        %scaled = mul i32 %h, 31
        %mixed = xor i32 %scaled, %i
        %next = add i32 %i, 1
        %stop = icmp eq i32 %i, %last
        br i1 %stop, label %done, label %loop
      done:
        ret i32 %mixed
      }
    view: { optimize: on, stage: prepare, panel: graph, panes: [source, diagrams] }
    exercise:
      checks:
        - { count: instructions, of: [SI_LOOP, SI_IF], atMost: 0, after: select, goal: No divergent loop or branch }
        - { count: instructions, of: [V_*], atMost: 8, after: select, goal: At most 8 vector instructions }
      hints:
        - Count the trips with a number that has nothing to do with `x`, and work out `i` from it.
        - Let a phi `%j` start at 0, and stop when it equals `%extra`. Then `%i = add i32 %x, %j`.
      solution: |
        define i32 @hash(i32 %x, i32 inreg %n) {
        entry:
          %extra = and i32 %n, 15
          br label %loop
        loop:
          %j = phi i32 [0, %entry], [%next, %loop]
          %h = phi i32 [1, %entry], [%mixed, %loop]
          %i = add i32 %x, %j
          %scaled = mul i32 %h, 31
          %mixed = xor i32 %scaled, %i
          %next = add i32 %j, 1
          %stop = icmp eq i32 %j, %extra
          br i1 %stop, label %done, label %loop
        done:
          ret i32 %mixed
        }
      explanation: |
        The branch is solid now, and Prepare only marks it as uniform. As in lesson 2, the compiler goes by where a value
        comes from, and not by what it turns out to be.

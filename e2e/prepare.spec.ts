import { expect, test } from './playground.ts';

const SEARCH = `define i32 @search(ptr addrspace(1) %list, i32 %wanted, i32 inreg %length) {
entry:
  br label %look
look:
  %i = phi i32 [ 0, %entry ], [ %next, %again ]
  %place = getelementptr i32, ptr addrspace(1) %list, i32 %i
  %item = load i32, ptr addrspace(1) %place
  %found = icmp eq i32 %item, %wanted
  br i1 %found, label %done, label %again
again:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %length
  br i1 %more, label %look, label %done
done:
  %result = phi i32 [ %i, %look ], [ -1, %again ]
  ret i32 %result
}
`;

test('Prepare shows and explains how a loop with an early exit is structured', async ({ playground, page }) => {
  await playground.open({ source: SEARCH, stage: 'prepare' });
  const graph = page.getByRole('group', { name: 'Control flow: After Prepare' });
  await graph.getByRole('button', { name: '%Latch, divergent branch' }).click();
  await playground.pick('after', 'llvm.amdgcn.if.break');
  await expect(playground.why).toContainText('Lanes may leave this loop on different trips');
});

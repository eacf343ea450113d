export { naturalAlignment } from '../../../../target/memory-limits.ts';

/** Linux adds this to the path of a process's directory once that has been removed. It is no part of the path. */
export const DELETED_MARK = / \(deleted\)$/;

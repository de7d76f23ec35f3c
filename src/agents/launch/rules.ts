/**
 * The flags that a resumed session keeps, each as its long name, any other names, and `VALUE` or `VALUES` if it takes
 * any. Those that match `bypass`, as name and value, let it act without asking.
 */
export interface LaunchRules {
  kept: string[];
  bypass?: RegExp;
}

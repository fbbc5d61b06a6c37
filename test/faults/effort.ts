/** The full count, or with FAULTS=quick the seeded subset that CI runs. */
export const effort = (full, quick) => (process.env.FAULTS === 'quick' ? quick : full);

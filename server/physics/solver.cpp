#include "server/physics/solver.hpp"

#include <algorithm>
#include <cmath>

namespace redoubt::physics {
namespace {

// All four lanes, the unused one too, so that the compiler makes it one vector operation.
inline void add_scaled(btVector3& sum, btVector3 direction, float scale) {
  for (int lane = 0; lane < 4; ++lane) sum.m_floats[lane] += direction.m_floats[lane] * scale;
}

inline float speed_along(const btSolverConstraint& row, const btSolverBody& a,
                         const btSolverBody& b) {
  btVector3 terms;
  for (int lane = 0; lane < 4; ++lane) {
    terms.m_floats[lane] =
        ((row.m_contactNormal1.m_floats[lane] * a.m_deltaLinearVelocity.m_floats[lane]) +
         (row.m_relpos1CrossNormal.m_floats[lane] * a.m_deltaAngularVelocity.m_floats[lane])) +
        ((row.m_contactNormal2.m_floats[lane] * b.m_deltaLinearVelocity.m_floats[lane]) +
         (row.m_relpos2CrossNormal.m_floats[lane] * b.m_deltaAngularVelocity.m_floats[lane]));
  }
  return terms.x() + terms.y() + terms.z();
}

// Where Bullet uses SSE, the field is a class whose arithmetic with a float is ambiguous.
inline float impulse_of(const btSolverConstraint& row) { return row.m_appliedImpulse; }

}  // namespace

// Corrects one row's impulse, and returns the change of speed that this made.
[[gnu::always_inline]] inline float Solver::relax(btSolverConstraint& row, float least,
                                                  float most) {
  btSolverBody& a = m_tmpSolverBodyPool[row.m_solverBodyIdA];
  btSolverBody& b = m_tmpSolverBodyPool[row.m_solverBodyIdB];
  const float speed = speed_along(row, a, b);
  const float before = impulse_of(row);
  const float after =
      std::min(std::max(before + row.m_rhs - (speed * row.m_jacDiagABInv), least), most);
  row.m_appliedImpulse = after;

  const float impulse = after - before;
  add_scaled(a.m_deltaLinearVelocity, row.m_contactNormal1, impulse * a.m_invMass.x());
  add_scaled(a.m_deltaAngularVelocity, row.m_angularComponentA, impulse);
  if (b.m_originalBody != nullptr) {
    add_scaled(b.m_deltaLinearVelocity, row.m_contactNormal2, impulse * b.m_invMass.x());
    add_scaled(b.m_deltaAngularVelocity, row.m_angularComponentB, impulse);
  }
  return std::abs(impulse) / row.m_jacDiagABInv;
}

btScalar Solver::solveSingleIteration(int /*iteration*/, btCollisionObject** /*bodies*/,
                                      int /*body_count*/, btPersistentManifold** /*manifolds*/,
                                      int /*manifold_count*/, btTypedConstraint** /*joints*/,
                                      int /*joint_count*/, const btContactSolverInfo& /*info*/,
                                      btIDebugDraw* /*drawer*/) {
  float worst_mps = 0;
  for (int i = 0; i < m_tmpSolverContactConstraintPool.size(); ++i) {
    worst_mps = std::max(worst_mps, relax(m_tmpSolverContactConstraintPool[i], 0, BT_LARGE_FLOAT));
  }
  for (int i = 0; i < m_tmpSolverContactFrictionConstraintPool.size(); ++i) {
    btSolverConstraint& row = m_tmpSolverContactFrictionConstraintPool[i];
    const float grip =
        row.m_friction * impulse_of(m_tmpSolverContactConstraintPool[row.m_frictionIndex]);
    if (grip == 0 && impulse_of(row) == 0) continue;
    worst_mps = std::max(worst_mps, relax(row, -grip, grip));
  }
  return worst_mps * worst_mps;
}

}  // namespace redoubt::physics

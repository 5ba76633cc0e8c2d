! What a plan, a stream, an event or a mirror holds. Assignment copies it, and the copies cannot be
! told when the object is destroyed. So they share a slot, which counts the objects that it has
! held. Slots are used again but never freed, and a copy with an earlier count is known to be stale.
module ferry_mod_handle
  use, intrinsic :: iso_c_binding
  use ferry_mod_status
  implicit none
  private
  public :: handle_for, object_of, find_object, retire

  type :: slot
    type(c_ptr) :: object = c_null_ptr
    integer(c_int64_t) :: generation = 0
    type(slot), pointer :: next_free => null()
  end type

  type, public :: shared_handle
    private
    type(slot), pointer :: place => null()
    integer(c_int64_t) :: generation = 0
  end type

  type(slot), pointer, volatile :: first_free => null()
  ! A pthread_mutex_t, which on Linux has at most 48 bytes and starts as zeros. It guards the free slots.
  integer(c_int64_t) :: mutex(8) = 0

  interface
    integer(c_int) function c_lock(mutex) bind(c, name='pthread_mutex_lock')
      import
      integer(c_int64_t), intent(inout) :: mutex(*)
    end function

    integer(c_int) function c_unlock(mutex) bind(c, name='pthread_mutex_unlock')
      import
      integer(c_int64_t), intent(inout) :: mutex(*)
    end function
  end interface

contains

  ! A null object, which a failed creation leaves, gives a handle that was never created.
  type(shared_handle) function handle_for(object) result(h)
    type(c_ptr), value :: object
    integer(c_int) :: ignored
    h = shared_handle()
    if (.not. c_associated(object)) return
    ignored = c_lock(mutex)
    h%place => first_free
    if (associated(h%place)) first_free => h%place%next_free
    ignored = c_unlock(mutex)
    if (.not. associated(h%place)) allocate (h%place)
    h%place%object = object
    h%generation = h%place%generation
  end function

  ! Null if the object was never created, or has been destroyed.
  type(c_ptr) function object_of(h)
    type(shared_handle), intent(in) :: h
    object_of = c_null_ptr
    if (.not. associated(h%place)) return
    if (h%place%generation == h%generation) object_of = h%place%object
  end function

  ! Sets `object` as object_of does, and refuses a stale copy. It keeps an earlier refusal in `status`.
  subroutine find_object(caller, name, h, object, status)
    character(*), intent(in) :: caller, name
    type(shared_handle), intent(in) :: h
    type(c_ptr), intent(out) :: object
    integer(c_int32_t), intent(inout) :: status
    object = object_of(h)
    if (status /= FERRY_SUCCESS .or. c_associated(object) .or. .not. associated(h%place)) return
    status = refusal(caller//': '//name//' is a copy of one that has been destroyed. '// &
                     'Create it again, or destroy it only after the last use of any copy.')
  end subroutine

  ! Makes every copy stale. The result is the object, for the caller to destroy, or null.
  type(c_ptr) function retire(h) result(object)
    type(shared_handle), intent(inout) :: h
    integer(c_int) :: ignored
    ignored = c_lock(mutex)
    object = object_of(h)
    if (c_associated(object)) then
      h%place%generation = h%generation + 1
      h%place%next_free => first_free
      first_free => h%place
    end if
    ignored = c_unlock(mutex)
    h = shared_handle()
  end function

end module
